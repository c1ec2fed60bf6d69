#pragma once

#include <array>
#include <initializer_list>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

struct evp_mac_ctx_st;

namespace sengi::server {

std::string RandomBytes(size_t count);
std::string RandomUuid();

// In time that does not depend on where they differ.
[[nodiscard]] bool SecretsEqual(std::string_view left, std::string_view right);

// HMAC-SHA-256 under one key, which is prepared once. For any thread.
class Hmac {
 public:
  using Digest = std::array<char, 32>;

  explicit Hmac(std::string_view key);
  ~Hmac();

  // Of the parts end to end.
  [[nodiscard]] Digest Of(std::initializer_list<std::string_view> parts) const;

 private:
  mutable std::mutex mutex_;
  evp_mac_ctx_st* context_;
};

template <size_t kSize>
std::string_view ViewOf(const std::array<char, kSize>& bytes) {
  return {bytes.data(), kSize};
}

}  // namespace sengi::server
