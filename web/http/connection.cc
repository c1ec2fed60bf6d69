#include "web/http/connection.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "server/ip_endpoint.h"
#include "server/log.h"

namespace sengi::web {
namespace {

constexpr size_t kBytesPerTurn = size_t{8} << 20;
constexpr size_t kProgressBytes = size_t{64} << 10;
// Estimates of what is buffered for a download, and at most for an upload.
constexpr size_t kDownloadBytes = size_t{320} << 10;
constexpr size_t kUploadBytes = size_t{1} << 20;

// On every response: only the built-in page's own files may run, and no other site may embed or sniff anything.
constexpr std::string_view kProtectiveHeaders =
    "Cache-Control: no-store\r\n"
    "X-Content-Type-Options: nosniff\r\n"
    "Cross-Origin-Resource-Policy: same-origin\r\n"
    "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'\r\n";

void Release(std::string& bytes) { std::string().swap(bytes); }

}  // namespace

Connection::Connection(Channel channel, server::Peer peer, const Handler& handler)
    : channel_(std::move(channel)), peer_(std::move(peer)), handler_(handler) {}

size_t Connection::HeldBytes() const {
  return (reader_ ? reader_->head_bytes() : 0) + input_.size() + output_.size() + (rest_ ? kDownloadBytes : 0) +
         (upload_ ? std::min(kUploadBytes, kProgressBytes + uploaded_bytes_) : 0);
}

Connection::Turn Connection::Advance(std::span<char> buffer) {
  turn_ = {};
  turn_bytes_ = 0;
  std::optional<Wait> wait;
  while (!wait) wait = !unsent_.empty() ? Send() : rest_ ? Refill() : Receive(buffer);
  turn_.wait = *wait;
  turn_.moved_bytes = turn_bytes_ > 0;
  return turn_;
}

void Connection::Count(size_t bytes) {
  turn_bytes_ += bytes;
  bytes_since_progress_ += bytes;
  if (bytes_since_progress_ < kProgressBytes) return;
  bytes_since_progress_ = 0;
  turn_.made_progress = true;
}

std::optional<Wait> Connection::Send() {
  if (turn_bytes_ >= kBytesPerTurn) return Wait::kWritable;
  const Channel::Moved sent = channel_.Send(unsent_);
  if (sent.bytes == 0) return sent.wait;
  Count(sent.bytes);
  unsent_.remove_prefix(sent.bytes);
  if (!unsent_.empty()) return std::nullopt;
  Release(output_);
  if (rest_) return std::nullopt;
  // Closing with input unread would reset the connection, and the client might lose the response.
  if (is_last_) channel_.EndSending();
  return input_.empty() ? std::optional(Wait::kReadable) : std::nullopt;
}

std::optional<Wait> Connection::Refill() {
  const Result<std::string_view> piece = rest_();
  if (!piece) {
    server::LogWarning("Cutting a response to {} short: {}", peer_.ip, piece.error().Message());
    return Wait::kEnd;
  }
  if (is_chunked_) AppendPiece(piece.value());
  unsent_ = is_chunked_ ? output_ : piece.value();
  if (!piece.value().empty()) return std::nullopt;
  rest_ = nullptr;
  if (is_last_ && !is_chunked_) channel_.EndSending();
  return std::nullopt;
}

void Connection::AppendPiece(std::string_view piece) {
  fmt::format_to(std::back_inserter(output_), "{:x}\r\n{}\r\n", piece.size(), piece);
}

std::optional<Wait> Connection::Receive(std::span<char> buffer) {
  if (input_.empty() || input_is_partial_) {
    if (turn_bytes_ >= kBytesPerTurn) return Wait::kReadable;
    const Channel::Moved received = channel_.Receive(buffer);
    if (received.bytes == 0) return received.wait;
    Count(received.bytes);
    const std::string_view bytes(buffer.data(), received.bytes);
    if (input_.empty()) {
      input_ = bytes.substr(Consume(bytes));
      return std::nullopt;
    }
    input_ += bytes;
  }
  input_.erase(0, Consume(input_));
  if (input_.empty()) Release(input_);
  return std::nullopt;
}

// Stops where there is something to send, so responses keep their order and do not pile up.
size_t Connection::Consume(std::string_view bytes) {
  size_t used_bytes = 0;
  input_is_partial_ = false;
  while (used_bytes < bytes.size() && unsent_.empty() && !is_last_ && !input_is_partial_) {
    if (!reader_) reader_.emplace();
    RequestReader::Step step = reader_->Next(bytes.substr(used_bytes));
    used_bytes += step.used_bytes;
    input_is_partial_ = step.used_bytes == 0;
    if (step.refusal) {
      is_last_ = true;
      is_answered_ ? channel_.EndSending() : Respond(std::move(*step.refusal));
      break;
    }
    if (step.ends_head) Begin(reader_->request());
    if (upload_ && !step.body.empty()) {
      uploaded_bytes_ += step.body.size();
      if (std::optional<Response> early = upload_->Write(step.body)) Respond(std::move(*early));
    }
    if (!reader_->IsDone()) continue;
    if (upload_) Respond(upload_->Finish());
    reader_.reset();
    is_answered_ = false;
  }
  return is_last_ ? bytes.size() : used_bytes;
}

void Connection::Begin(Request& request) {
  request.peer = &peer_;
  request.scheme = channel_.is_secure() ? "https" : "http";
  if (request.host.empty()) {
    const auto dialled = server::IpEndpoint::LocalEndOf(socket());
    request.host = HostPort{dialled.Ip(), dialled.port}.ToString();
  }
  Response response = handler_(request);
  if (!response.upload) {
    // Such a client may or may not go on to send its body, so what follows could not be told from a request.
    is_last_ = reader_->AwaitsContinue();
    return Respond(std::move(response));
  }
  upload_ = std::move(response.upload);
  uploaded_bytes_ = 0;
  if (reader_->AwaitsContinue()) unsent_ = "HTTP/1.1 100 Continue\r\n\r\n";
}

void Connection::Respond(Response response) {
  upload_.reset();
  is_answered_ = turn_.made_progress = true;
  is_last_ = is_last_ || !reader_->WantsKeepAlive();
  const bool has_length = !response.rest || response.rest_bytes;
  is_chunked_ = !has_length && reader_->UnderstandsChunks();

  output_.reserve(2 * kProtectiveHeaders.size() + response.headers.size() + response.body.size());
  const auto out = std::back_inserter(output_);
  fmt::format_to(out, "HTTP/1.1 {} {}\r\n", static_cast<int>(response.status), ReasonOf(response.status));
  output_.append(kProtectiveHeaders).append(response.headers);
  if (!response.content_type.empty()) fmt::format_to(out, "Content-Type: {}\r\n", response.content_type);
  if (has_length) fmt::format_to(out, "Content-Length: {}\r\n", response.body.size() + response.rest_bytes.value_or(0));
  if (is_chunked_) output_ += "Transfer-Encoding: chunked\r\n";
  output_ += is_last_ ? "Connection: close\r\n\r\n" : "\r\n";
  if (reader_->WantsBody()) {
    rest_ = std::move(response.rest);
    if (!is_chunked_) output_ += response.body;
    if (is_chunked_ && !response.body.empty()) AppendPiece(response.body);
  }
  unsent_ = output_;
}

}  // namespace sengi::web
