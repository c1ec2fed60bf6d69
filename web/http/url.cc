#include "web/http/url.h"

#include <boost/url/encode.hpp>
#include <boost/url/pct_string_view.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>

#include "base/text.h"

namespace sengi::web {
namespace {

namespace urls = boost::urls;

Result<std::string> Decode(std::string_view encoded, bool plus_is_space) {
  const auto checked = urls::make_pct_string_view(encoded);
  if (!checked) return Fail(Errc::kIllegalArgument, "Malformed percent escape in \"{}\": a % is written %25", encoded);
  return checked->decode(urls::encoding_opts(plus_is_space));
}

}  // namespace

Result<std::string> DecodePath(std::string_view encoded) { return Decode(encoded, false); }

Result<std::vector<QueryField>> DecodeQuery(std::string_view encoded) {
  std::vector<QueryField> fields;
  for (const std::string_view field : Split(encoded, '&')) {
    if (field.empty()) continue;
    const size_t equals = field.find('=');
    BOOST_OUTCOME_TRY(const std::string name, Decode(field.substr(0, equals), true));
    BOOST_OUTCOME_TRY(std::string value,
                      Decode(equals == std::string_view::npos ? "" : field.substr(equals + 1), true));
    fields.push_back({AsciiLower(name), std::move(value)});
  }
  return fields;
}

std::string EncodePath(std::string_view path) { return urls::encode(path, urls::unreserved_chars + '/'); }

}  // namespace sengi::web
