#include "client/attribute_text.h"

#include <algorithm>
#include <array>
#include <boost/beast/core/detail/base64.hpp>

#include "base/text.h"

namespace sengi::client {
namespace {

namespace base64 = boost::beast::detail::base64;

// In the order of AclEntry::Type.
constexpr std::array<std::string_view, 4> kTypeNames = {"user", "group", "mask", "other"};

Result<AclEntry> ParseEntry(std::string_view text, bool with_permissions) {
  const Error malformed = Fail(Errc::kIllegalArgument, "Invalid <aclSpec> : {}", text);
  std::vector<std::string_view> fields = Split(text, ':');
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  AclEntry entry{.is_default = !fields.empty() && fields[0] == "default"};
  if (entry.is_default) fields.erase(fields.begin());
  if (fields.empty()) return malformed;
  const auto* type = std::ranges::find(kTypeNames, AsciiLower(fields[0]));
  if (type == kTypeNames.end()) return Fail(Errc::kIllegalArgument, "Invalid type of acl in <aclSpec> :{}", text);
  entry.type = static_cast<AclEntry::Type>(type - kTypeNames.begin());
  if (fields.size() > 1) entry.name = fields[1];
  if (!with_permissions) return fields.size() > 2 ? Result<AclEntry>(malformed) : entry;
  if (fields.size() < 3) return malformed;
  while (FormatPermissions(entry.permissions) != fields[2]) {
    if (++entry.permissions > 7) return Fail(Errc::kIllegalArgument, "Invalid permission in <aclSpec> : {}", text);
  }
  return fields.size() > 3 ? Result<AclEntry>(malformed) : entry;
}

}  // namespace

Result<std::vector<AclEntry>> ParseAclSpec(std::string_view spec, bool with_permissions) {
  std::vector<AclEntry> entries;
  for (const std::string_view text : Split(spec, ',')) {
    if (text.empty()) continue;
    BOOST_OUTCOME_TRY(AclEntry entry, ParseEntry(text, with_permissions));
    entries.push_back(std::move(entry));
  }
  return entries;
}

std::string FormatAclEntry(const AclEntry& entry) {
  return fmt::format("{}{}:{}:{}", entry.is_default ? "default:" : "", kTypeNames[static_cast<size_t>(entry.type)],
                     entry.name, FormatPermissions(entry.permissions));
}

std::string FormatPermissions(unsigned bits) {
  return {(bits & 4) != 0 ? 'r' : '-', (bits & 2) != 0 ? 'w' : '-', (bits & 1) != 0 ? 'x' : '-'};
}

std::string FormatHex(std::string_view bytes, std::string_view separator) {
  const auto* first = reinterpret_cast<const unsigned char*>(bytes.data());
  return fmt::format("{:02x}", fmt::join(first, first + bytes.size(), separator));
}

std::string EncodeXattrValue(std::string_view value, std::string_view encoding) {
  if (encoding == "text") return fmt::format("\"{}\"", value);
  if (encoding == "hex") return "0x" + FormatHex(value);
  std::string digits(base64::encoded_size(value.size()), '\0');
  base64::encode(digits.data(), value.data(), value.size());
  return "0s" + digits;
}

Result<std::string> DecodeXattrValue(std::string_view text) {
  if (text.size() < 2) return std::string(text);
  if (text.starts_with('"') && text.ends_with('"')) return std::string(text.substr(1, text.size() - 2));
  const std::string prefix = AsciiLower(text.substr(0, 2));
  const std::string_view digits = text.substr(2);
  std::string value;
  if (prefix == "0x") {
    for (size_t i = 0; i < digits.size(); i += 2) {
      const auto byte = ParseInteger<uint8_t>(digits.substr(i, 2), 16);
      if (!byte || i + 1 == digits.size()) return Fail(Errc::kIo, "'{}' is not pairs of hexadecimal digits", digits);
      value += static_cast<char>(*byte);
    }
  } else if (prefix == "0s") {
    value.resize(digits.size());
    const auto [written, read] = base64::decode(value.data(), digits.data(), digits.size());
    if (digits.find_first_not_of('=', read) != std::string_view::npos) {
      return Fail(Errc::kIo, "'{}' is not base64", digits);
    }
    value.resize(written);
  } else {
    value = text;
  }
  return value;
}

}  // namespace sengi::client
