#include "web/json.h"

#include <algorithm>
#include <boost/json/serialize.hpp>
#include <boost/nowide/utf/convert.hpp>

namespace sengi::web {
namespace {

// A listing is mostly such words, and checking them costs a tenth of escaping them.
bool IsPlain(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) { return c >= ' ' && c < 0x7f && c != '"' && c != '\\'; });
}

void AppendString(std::string& out, std::string_view text) {
  if (IsPlain(text)) {
    out.append(1, '"').append(text).push_back('"');
    return;
  }
  const std::string valid = boost::nowide::utf::convert_string<char>(text.data(), text.data() + text.size());
  out += boost::json::serialize(boost::json::string_view(valid));
}

}  // namespace

Json::Json(std::string_view value) { AppendString(text_, value); }

Json Json::Object(std::initializer_list<Member> members) {
  Json object(Verbatim{"{}"});
  size_t size = 2;
  for (const auto& [name, value] : members) size += name.size() + value.text_.size() + 4;
  object.text_.reserve(size);
  for (const auto& [name, value] : members) object.Add(name, value);
  return object;
}

void Json::Reopen() {
  text_.pop_back();
  if (text_.size() > 1) text_.push_back(',');
}

void Json::Add(std::string_view name, const Json& value) {
  Reopen();
  AppendString(text_, name);
  text_.append(1, ':').append(value.text_).push_back('}');
}

void Json::Append(const Json& value) {
  Reopen();
  text_.append(value.text_).push_back(']');
}

}  // namespace sengi::web
