#include "web/webhdfs/parameters.h"

#include <algorithm>
#include <cctype>

#include "base/text.h"

namespace sengi::web {
namespace {

enum class Kind : uint8_t { kFlag, kShort, kInt, kLong, kMode, kChoices, kAbsolutePath };

struct Rule {
  std::string_view name;
  std::string_view methods;
  Kind kind;
  int64_t least = INT64_MIN;
  std::string_view choices;
  std::string_view java_enum;
};

constexpr int64_t kLargestMode = 01777;

constexpr Rule kRules[] = {
    {"accesstime", "PUT", Kind::kLong, -1},
    {"allusers", "GET", Kind::kFlag},
    {"blocksize", "PUT", Kind::kLong, 1},
    {"buffersize", "GET PUT POST", Kind::kInt, 1},
    {"createflag", "PUT", Kind::kChoices, 0,
     "create overwrite append sync_block lazy_persist new_block no_local_write should_replicate "
     "ignore_client_locality no_local_rack",
     "CreateFlag"},
    {"createparent", "PUT", Kind::kFlag},
    {"destination", "PUT", Kind::kAbsolutePath},
    {"encoding", "GET", Kind::kChoices, 0, "text hex base64", "XAttrCodec"},
    {"flag", "PUT", Kind::kChoices, 0, "create replace", "XAttrSetFlag"},
    {"length", "GET", Kind::kLong, 0},
    {"modificationtime", "PUT", Kind::kLong, -1},
    {"namespacequota", "PUT", Kind::kLong, -1},
    {"newlength", "POST", Kind::kLong, 0},
    {"noredirect", "GET PUT POST", Kind::kFlag},
    {"offset", "GET", Kind::kLong, 0},
    {"overwrite", "PUT", Kind::kFlag},
    {"permission", "PUT", Kind::kMode, 0},
    {"recursive", "DELETE", Kind::kFlag},
    {"renameoptions", "PUT", Kind::kChoices, 0, "none overwrite to_trash", "Options.Rename"},
    {"replication", "PUT", Kind::kShort, 1},
    {"skiptrash", "DELETE", Kind::kFlag},
    {"storagespacequota", "PUT", Kind::kLong, -1},
    {"unmaskedpermission", "PUT", Kind::kMode, 0},
};

Result<> CheckNumber(const Rule& rule, std::string_view text) {
  const int radix = rule.kind == Kind::kMode ? 8 : 10;
  const auto [words, most] = rule.kind == Kind::kLong  ? std::pair("long integer", INT64_MAX)
                             : rule.kind == Kind::kInt ? std::pair("integer", int64_t{INT32_MAX})
                                                       : std::pair("short integer", int64_t{INT16_MAX});
  const std::optional<int64_t> value = ParseInteger<int64_t>(text, radix);
  if (!value || *value > most || *value < -most - 1) {
    return InvalidParameter(rule.name, fmt::format("Failed to parse \"{}\" as a radix-{} {}.", text, radix, words));
  }
  const std::string broken_bound = *value < rule.least                   ? fmt::format("< {}", rule.least)
                                   : radix == 8 && *value > kLargestMode ? fmt::format("> {:o}", kLargestMode)
                                                                         : "";
  if (broken_bound.empty()) return Ok();
  return InvalidParameter(rule.name, fmt::format("Invalid parameter range: {} = {} {}", rule.name, text, broken_bound));
}

Result<> CheckChoices(const Rule& rule, std::string_view text) {
  const std::vector<std::string_view> choices = Split(rule.choices, ' ');
  for (const std::string_view word : Split(text, ',')) {
    if (std::ranges::count(choices, AsciiLower(Trim(word))) > 0) continue;
    return InvalidParameter(
        rule.name, fmt::format("No enum constant org.apache.hadoop.fs.{}.{}", rule.java_enum, UpperCase(word)));
  }
  return Ok();
}

Result<> Check(const Rule& rule, std::string_view text) {
  switch (rule.kind) {
    case Kind::kFlag:
      if (AsciiLower(text) == "true" || AsciiLower(text) == "false") return Ok();
      return InvalidParameter(rule.name, fmt::format("Failed to parse \"{}\" to Boolean.", text));
    case Kind::kChoices:
      return CheckChoices(rule, text);
    case Kind::kAbsolutePath:
      if (text.starts_with('/')) return Ok();
      return InvalidParameter(
          rule.name, fmt::format("Invalid parameter value: {} = \"{}\" is not an absolute path.", rule.name, text));
    default:
      // Java's client writes a missing number so.
      return text == "null" ? Ok() : CheckNumber(rule, text);
  }
}

}  // namespace

std::string UpperCase(std::string_view text) {
  std::string upper(text);
  std::ranges::transform(upper, upper.begin(), [](unsigned char c) { return std::toupper(c); });
  return upper;
}

Error InvalidParameter(std::string_view name, std::string_view why) {
  return Fail(Errc::kIllegalArgument, "Invalid value for webhdfs parameter \"{}\": {}", name, why);
}

Error OutsideDomain(std::string_view name, std::string_view value, std::string_view pattern) {
  return InvalidParameter(name, fmt::format("Invalid value: \"{}\" does not belong to the domain {}", value, pattern));
}

Result<Parameters> Parameters::Parse(std::string_view method, std::string_view query) {
  Parameters parameters;
  BOOST_OUTCOME_TRY(parameters.fields_, DecodeQuery(query));
  std::erase_if(parameters.fields_, [](const QueryField& field) { return field.value.empty(); });
  for (const QueryField& field : parameters.fields_) {
    const Rule* rule = std::ranges::find(kRules, field.name, &Rule::name);
    if (rule == std::end(kRules) || rule->methods.find(method) == std::string_view::npos) continue;
    BOOST_OUTCOME_TRY(Check(*rule, field.value));
  }
  return parameters;
}

std::string_view Parameters::Text(std::string_view name) const {
  const auto field = std::ranges::find(fields_, name, &QueryField::name);
  return field == fields_.end() ? std::string_view() : field->value;
}

std::vector<std::string> Parameters::All(std::string_view name) const {
  std::vector<std::string> values;
  for (const QueryField& field : fields_) {
    if (field.name == name) values.push_back(field.value);
  }
  return values;
}

std::optional<int64_t> Parameters::Number(std::string_view name) const { return ParseInteger<int64_t>(Text(name)); }

std::optional<uint16_t> Parameters::Mode(std::string_view name) const { return ParseInteger<uint16_t>(Text(name), 8); }

bool Parameters::Flag(std::string_view name, bool otherwise) const {
  return Text(name).empty() ? otherwise : AsciiLower(Text(name)) == "true";
}

bool Parameters::Lists(std::string_view name, std::string_view choice) const {
  return std::ranges::any_of(Split(Text(name), ','), [&](auto word) { return AsciiLower(Trim(word)) == choice; });
}

}  // namespace sengi::web
