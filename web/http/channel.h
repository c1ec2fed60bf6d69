#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>

#include "base/file.h"
#include "base/result.h"

struct ssl_ctx_st;
struct ssl_st;

namespace sengi::web {

using TlsContext = std::shared_ptr<ssl_ctx_st>;

// Both files are PEM; the first may hold a chain.
Result<TlsContext> LoadTlsContext(const std::filesystem::path& certificate, const std::filesystem::path& key);

enum class Wait : uint8_t { kReadable, kWritable, kEnd };

// A non-blocking socket, with or without TLS. For one thread at a time.
class Channel {
 public:
  struct Moved {
    size_t bytes = 0;
    Wait wait = Wait::kEnd;  // If no byte moved.
  };

  // `tls` may be null.
  Channel(Descriptor socket, const TlsContext& tls);

  Moved Receive(std::span<char> buffer);
  // After a wait, the same bytes must be offered again.
  Moved Send(std::string_view bytes);
  void EndSending();

  [[nodiscard]] int socket() const { return socket_.get(); }
  [[nodiscard]] bool is_secure() const { return is_secure_; }

 private:
  [[nodiscard]] Moved OutcomeOfTls(int result) const;

  Descriptor socket_;
  bool is_secure_;
  std::unique_ptr<ssl_st, void (*)(ssl_st*)> tls_;
};

}  // namespace sengi::web
