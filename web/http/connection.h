#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "web/http/channel.h"
#include "web/http/message.h"
#include "web/http/request_reader.h"

namespace sengi::web {

// One client's requests and responses, in turns that never wait for the client. For one thread at a time.
class Connection {
 public:
  struct Turn {
    Wait wait = Wait::kEnd;
    bool moved_bytes = false;
    // It answered a request or moved a good deal, which a client that only trickles never does.
    bool made_progress = false;
  };

  Connection(Channel channel, server::Peer peer, const Handler& handler);

  // Works until the socket is not ready, or others should have a turn. `buffer` is the calling thread's.
  Turn Advance(std::span<char> buffer);

  [[nodiscard]] int socket() const { return channel_.socket(); }
  [[nodiscard]] bool IsTransferring() const { return upload_ || rest_; }
  // About how much memory it keeps between turns.
  [[nodiscard]] size_t HeldBytes() const;

 private:
  // These return nothing if there is more to do at once.
  std::optional<Wait> Send();
  std::optional<Wait> Refill();
  std::optional<Wait> Receive(std::span<char> buffer);

  size_t Consume(std::string_view bytes);
  void Begin(Request& request);
  void Respond(Response response);
  void AppendPiece(std::string_view piece);
  void Count(size_t bytes);

  Channel channel_;
  server::Peer peer_;
  const Handler& handler_;

  std::optional<RequestReader> reader_;
  std::string input_;
  bool input_is_partial_ = false;
  bool is_answered_ = false;  // The present request is, so what is left of its body is thrown away.
  std::shared_ptr<Upload> upload_;
  size_t uploaded_bytes_ = 0;

  std::string output_;
  std::string_view unsent_;  // Of output_, or of a piece from rest_.
  std::function<Result<std::string_view>()> rest_;
  bool is_chunked_ = false;
  bool is_last_ = false;  // No request is read after this response.

  Turn turn_;
  size_t turn_bytes_ = 0;
  size_t bytes_since_progress_ = 0;
};

}  // namespace sengi::web
