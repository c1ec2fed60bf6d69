#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"
#include "server/peer.h"

namespace sengi::web {

enum class HttpStatus : uint16_t {
  kOk = 200,
  kCreated = 201,
  kTemporaryRedirect = 307,
  kBadRequest = 400,
  kForbidden = 403,
  kNotFound = 404,
  kMethodNotAllowed = 405,
  kHeadTooLarge = 431,
  kUnavailable = 503,
};

inline constexpr std::string_view kJsonType = "application/json";
inline constexpr std::string_view kTextType = "text/plain; charset=utf-8";

// A request's line, and those of its headers that something here reads. An absent header is empty.
struct Request {
  std::string method;  // A HEAD arrives as a GET.
  std::string path;    // This and the query are still percent-encoded.
  std::string query;
  std::string host;  // The address that was dialled, if the caller named none.
  std::string origin;
  std::string referer;
  std::string fetch_site;
  std::string_view scheme;
  const server::Peer* peer = nullptr;

  [[nodiscard]] std::string OwnOrigin() const { return fmt::format("{}://{}", scheme, host); }
};

// Takes a request's body as it arrives. One that is destroyed unfinished was aborted.
class Upload;

struct Response {
  HttpStatus status = HttpStatus::kOk;
  std::string_view content_type;
  std::string body;
  // Whole lines. The values are the server's own, or percent-encoded.
  std::string headers;
  // The pieces that follow `body`, each valid until the next call, and then an empty one. An error cuts the connection,
  // which is how HTTP says that a body is incomplete.
  std::function<Result<std::string_view>()> rest;
  std::optional<uint64_t> rest_bytes;
  // If set, nothing else counts: the upload gives the response.
  std::shared_ptr<Upload> upload;
};

class Upload {
 public:
  virtual ~Upload() = default;

  // A response ends the upload early.
  virtual std::optional<Response> Write(std::string_view bytes) = 0;
  virtual Response Finish() = 0;
};

// Called on many threads at once. It may block.
using Handler = std::function<Response(const Request&)>;

inline Response TextResponse(HttpStatus status, std::string_view line) {
  return {.status = status, .content_type = kTextType, .body = fmt::format("{}\n", line)};
}

}  // namespace sengi::web
