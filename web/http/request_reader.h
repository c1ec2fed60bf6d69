#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>

#include "web/http/message.h"

namespace sengi::web {

// Of a request's line and headers, and likewise of what frames a chunk.
inline constexpr size_t kMaxHeadBytes = size_t{96} << 10;

// Parses one HTTP/1 request as its bytes arrive.
class RequestReader {
 public:
  struct Step {
    size_t used_bytes = 0;  // If none, more must arrive first.
    bool ends_head = false;
    std::string_view body;  // A part of the input.
    std::optional<Response> refusal;
  };

  RequestReader();
  ~RequestReader();

  Step Next(std::string_view bytes);

  [[nodiscard]] bool IsDone() const;
  [[nodiscard]] size_t head_bytes() const { return head_bytes_; }

  // These are for after the head.
  [[nodiscard]] Request& request();
  [[nodiscard]] bool AwaitsContinue() const;
  [[nodiscard]] bool WantsBody() const;
  [[nodiscard]] bool WantsKeepAlive() const;
  [[nodiscard]] bool UnderstandsChunks() const;

 private:
  struct Parser;
  std::unique_ptr<Parser> parser_;
  size_t head_bytes_ = 0;
};

// Such as "Not Found".
std::string_view ReasonOf(HttpStatus status);

}  // namespace sengi::web
