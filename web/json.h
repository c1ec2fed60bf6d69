#pragma once

#include <fmt/format.h>

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "web/http/message.h"

namespace sengi::web {

// A JSON value, kept as its text. Members stay in the order in which they were added.
class Json {
 public:
  using Member = std::pair<std::string_view, Json>;

  Json(std::nullptr_t) : text_("null") {}
  Json(bool value) : text_(value ? "true" : "false") {}
  Json(std::integral auto value) : text_(fmt::format_int(value).str()) {}
  // It must be finite.
  Json(double value) : text_(fmt::to_string(value)) {}
  // Bytes that are not UTF-8 become U+FFFD.
  Json(std::string_view value);
  Json(const std::string& value) : Json(std::string_view(value)) {}
  Json(const char* value) : Json(std::string_view(value)) {}

  static Json Object(std::initializer_list<Member> members = {});
  static Json Array() { return Json(Verbatim{"[]"}); }
  static Json Array(const auto& items, auto describe) {
    Json array = Array();
    for (const auto& item : items) array.Append(describe(item));
    return array;
  }
  static Json Array(const auto& items) {
    return Array(items, [](const auto& item) { return Json(item); });
  }

  // To an object.
  void Add(std::string_view name, const Json& value);
  // To an array.
  void Append(const Json& value);

  [[nodiscard]] const std::string& text() const& { return text_; }
  [[nodiscard]] std::string text() && { return std::move(text_); }

 private:
  struct Verbatim {
    std::string text;
  };
  explicit Json(Verbatim verbatim) : text_(std::move(verbatim.text)) {}
  void Reopen();

  std::string text_;
};

inline Response JsonResponse(Json value, HttpStatus status = HttpStatus::kOk) {
  return {.status = status, .content_type = kJsonType, .body = std::move(value).text()};
}

inline Response JsonResponse(std::string_view name, const Json& value) {
  return JsonResponse(Json::Object({{name, value}}));
}

}  // namespace sengi::web
