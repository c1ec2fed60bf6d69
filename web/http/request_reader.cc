#include "web/http/request_reader.h"

#include <boost/beast/core/string.hpp>
#include <boost/beast/http/basic_parser.hpp>
#include <boost/beast/http/status.hpp>

namespace sengi::web {

namespace beast = boost::beast;
namespace http = beast::http;
using beast::error_code;
using beast::string_view;

struct RequestReader::Parser final : http::basic_parser<true> {
  Request request;
  std::string_view body;
  bool is_head = false;
  bool is_old = false;
  bool expects_continue = false;
  bool names_an_encoding = false;

  void on_request_impl(http::verb verb, string_view method, string_view target, int version, error_code&) override {
    is_head = verb == http::verb::head;
    is_old = version < 11;
    request.method = is_head ? "GET" : method;
    const size_t mark = target.find('?');
    request.path = target.substr(0, mark);
    if (mark != string_view::npos) request.query = target.substr(mark + 1);
  }

  void on_field_impl(http::field field, string_view name, string_view value, error_code& problem) override {
    if (field == http::field::expect) expects_continue = beast::iequals(value, "100-continue");
    if (field == http::field::transfer_encoding) names_an_encoding = true;
    std::string* kept = field == http::field::host               ? &request.host
                        : field == http::field::origin           ? &request.origin
                        : field == http::field::referer          ? &request.referer
                        : beast::iequals(name, "Sec-Fetch-Site") ? &request.fetch_site
                                                                 : nullptr;
    if (kept == nullptr) return;
    // With two of one, a proxy and this server might each believe another.
    if (!kept->empty()) problem = http::error::bad_field;
    *kept = value;
  }

  void on_header_impl(error_code& problem) override {
    if (names_an_encoding && !chunked()) problem = http::error::bad_transfer_encoding;
  }

  size_t on_body_impl(string_view bytes, error_code&) override {
    body = bytes;
    return bytes.size();
  }

  size_t on_chunk_body_impl(uint64_t, string_view bytes, error_code& problem) override {
    return on_body_impl(bytes, problem);
  }

  void on_response_impl(int, string_view, int, error_code&) override {}
  void on_body_init_impl(const boost::optional<uint64_t>&, error_code&) override {}
  void on_chunk_header_impl(uint64_t, string_view, error_code&) override {}
  void on_finish_impl(error_code&) override {}
};

RequestReader::RequestReader() : parser_(std::make_unique<Parser>()) {
  parser_->header_limit(kMaxHeadBytes);
  parser_->body_limit(UINT64_MAX);
}

RequestReader::~RequestReader() = default;

RequestReader::Step RequestReader::Next(std::string_view bytes) {
  const bool was_in_head = !parser_->is_header_done();
  error_code problem;
  Step step{.used_bytes = parser_->put(boost::asio::const_buffer(bytes.data(), bytes.size()), problem)};
  step.body = std::exchange(parser_->body, {});
  step.ends_head = was_in_head && parser_->is_header_done();
  // Beast's own limit starts afresh with each call, and leaves out the framing of chunks.
  if (was_in_head) head_bytes_ += step.used_bytes;
  const bool needs_more = problem == http::error::need_more;
  const size_t unparsed_bytes = needs_more ? bytes.size() - step.used_bytes : 0;
  if (problem == http::error::header_limit || (was_in_head ? head_bytes_ : 0) + unparsed_bytes > kMaxHeadBytes) {
    step.refusal = TextResponse(HttpStatus::kHeadTooLarge,
                                fmt::format("A request's line and headers may have {} bytes", kMaxHeadBytes));
  } else if (problem && !needs_more) {
    step.refusal = TextResponse(HttpStatus::kBadRequest, "The request is not valid HTTP: " + problem.message());
  }
  return step;
}

bool RequestReader::IsDone() const { return parser_->is_done(); }
Request& RequestReader::request() { return parser_->request; }
bool RequestReader::AwaitsContinue() const { return parser_->expects_continue && !IsDone(); }
bool RequestReader::WantsBody() const { return !parser_->is_head; }
bool RequestReader::WantsKeepAlive() const { return !parser_->is_old && parser_->keep_alive(); }
bool RequestReader::UnderstandsChunks() const { return !parser_->is_old; }

std::string_view ReasonOf(HttpStatus status) { return http::obsolete_reason(static_cast<http::status>(status)); }

}  // namespace sengi::web
