#include "base/config.h"

#include <algorithm>
#include <pugixml.hpp>

#include "base/account.h"
#include "base/defaults.h"
#include "base/file.h"
#include "base/locations.h"
#include "base/text.h"

namespace sengi {
namespace {

constexpr int kMaxSubstitutions = 20;  // Hadoop's bound, which also ends a key that refers to itself.
constexpr int kMaxIncludeDepth = 8;

// Hadoop takes a property's parts as elements or as attributes.
std::optional<std::string_view> PartOf(const pugi::xml_node& property, const char* name) {
  if (const pugi::xml_node element = property.child(name)) return element.text().get();
  if (const pugi::xml_attribute attribute = property.attribute(name)) return attribute.value();
  return std::nullopt;
}

}  // namespace

Result<Config> Config::Load(const std::filesystem::path& directory) {
  Config config;
  for (const char* name : {"core-site.xml", "hdfs-site.xml"}) {
    Result<> added = config.AddFile(directory / name);
    if (!added && added.error().code != Errc::kNotFound) return std::move(added).error();
  }
  return config;
}

Result<> Config::AddFile(const std::filesystem::path& file) { return AddFile(file, 0); }

Result<> Config::AddFile(const std::filesystem::path& file, int include_depth) {
  BOOST_OUTCOME_TRY(const std::string text, ReadWholeFile(file));
  if (Trim(text).empty()) return Ok();
  pugi::xml_document document;
  if (const pugi::xml_parse_result parsed = document.load_buffer(text.data(), text.size()); !parsed) {
    const auto line = 1 + std::ranges::count(std::string_view(text).substr(0, parsed.offset), '\n');
    return Fail(Errc::kInvalidArgument, "{}:{}: {}", file.native(), line, parsed.description());
  }
  for (const pugi::xml_node& root : document.children()) {
    if (root.type() == pugi::node_element && std::string_view(root.name()) != "configuration") {
      return Fail(Errc::kInvalidArgument, "{}: <{}> must be inside <configuration>", file.native(), root.name());
    }
    for (const pugi::xml_node& node : root.children()) {
      if (std::string_view(node.name()).ends_with(":include")) {
        if (include_depth == kMaxIncludeDepth) {
          return Fail(Errc::kInvalidArgument, "{}: includes nest more than {} deep", file.native(), kMaxIncludeDepth);
        }
        const Result<> added = AddFile(file.parent_path() / node.attribute("href").value(), include_depth + 1);
        if (added || (added.error().code == Errc::kNotFound && node.first_child())) continue;  // It has a fallback.
        return Fail(Errc::kInvalidArgument, "{} includes {}", file.native(), added.error().Message());
      }
      const auto name = PartOf(node, "name");
      const auto value = PartOf(node, "value");
      if (!name || !value) continue;
      Entry& entry = entries_[std::string(CurrentNameOf(Trim(*name)))];
      if (!entry.is_final) entry = {std::string(*value), Trim(PartOf(node, "final").value_or("")) == "true"};
    }
  }
  return Ok();
}

Result<> Config::AddDefinition(std::string_view definition) {
  const size_t equals = definition.find('=');
  if (equals == std::string_view::npos || equals == 0) {
    return Fail(Errc::kInvalidArgument, "-D takes key=value, not '{}'", definition);
  }
  Set(definition.substr(0, equals), definition.substr(equals + 1));
  return Ok();
}

void Config::Set(std::string_view key, std::string_view value) {
  entries_[std::string(CurrentNameOf(Trim(key)))].value = value;
}

std::optional<std::string> Config::Unexpanded(std::string_view key) const {
  key = CurrentNameOf(key);
  if (const auto entry = entries_.find(key); entry != entries_.end()) return entry->second.value;
  if (key == "sengi.data.dir") return DataDirectory().native();
  if (const auto value = DefaultValueOf(key)) return std::string(*value);
  return std::nullopt;
}

std::optional<std::string> Config::Variable(std::string_view name) const {
  if (name == "user.name") return LoginName();
  if (name == "user.home") return HomeDirectory();
  if (!name.starts_with("env.")) return Unexpanded(name);
  name.remove_prefix(4);
  const size_t dash = name.find('-');  // As in ${env.NAME:-otherwise}.
  auto value = EnvironmentValue(std::string(name.substr(0, name.find_first_of(":-"))).c_str());
  if (!value && dash != std::string_view::npos) value = name.substr(dash + 1);
  return value;
}

std::optional<std::string> Config::Find(std::string_view key) const {
  std::optional<std::string> value = Unexpanded(key);
  if (!value) return std::nullopt;
  for (int round = 0; round < kMaxSubstitutions; ++round) {
    const size_t end = value->find('}', value->find("${"));
    if (end == std::string::npos) break;
    const size_t start = value->rfind("${", end);
    const auto replacement = Variable(std::string_view(*value).substr(start + 2, end - start - 2));
    if (!replacement) break;
    value->replace(start, end + 1 - start, *replacement);
  }
  return std::string(Trim(*value));
}

bool Config::IsSet(std::string_view key) const { return entries_.contains(CurrentNameOf(key)); }

std::vector<std::string> Config::Keys() const {
  std::vector<std::string> keys;
  keys.reserve(entries_.size());
  for (const auto& [key, entry] : entries_) keys.push_back(key);
  return keys;
}

std::string Config::Text(std::string_view key) const { return Find(key).value_or(""); }

std::vector<std::string> Config::List(std::string_view key) const {
  const std::string text = Text(key);
  std::vector<std::string> items;
  for (const std::string_view item : Split(text, ',')) {
    if (!Trim(item).empty()) items.emplace_back(Trim(item));
  }
  return items;
}

Error Config::BadValue(std::string_view key, std::string_view wanted) const {
  return Fail(Errc::kInvalidArgument, "{} is '{}', but must be {}", key, Printable(Text(key)), wanted);
}

Result<bool> Config::Flag(std::string_view key) const {
  const std::string text = AsciiLower(Text(key));
  if (text != "true" && text != "false") return BadValue(key, "true or false");
  return text == "true";
}

Result<int64_t> Config::Number(std::string_view key, int64_t least, int64_t most) const {
  const auto number = ParseSize(Text(key));
  if (number && *number >= least && *number <= most) return *number;
  return BadValue(key, most == INT64_MAX ? fmt::format("a whole number of at least {}", least)
                                         : fmt::format("a whole number from {} to {}", least, most));
}

Result<std::chrono::milliseconds> Config::Duration(std::string_view key, std::chrono::milliseconds unit) const {
  using namespace std::chrono_literals;
  constexpr auto kLongest = 24h * 365 * 100;  // Adding it to the steady clock, in nanoseconds, cannot overflow.
  const std::pair<std::string_view, std::chrono::milliseconds> suffixes[] = {{"ms", 1ms}, {"s", 1s},  {"m", 1min},
                                                                             {"h", 1h},   {"d", 24h}, {"", unit}};
  const std::string text = AsciiLower(Text(key));
  for (const auto& [suffix, length] : suffixes) {
    if (!text.ends_with(suffix)) continue;
    const auto count = ParseInteger<int64_t>(std::string_view(text).substr(0, text.size() - suffix.size()));
    if (count && *count >= 0) return std::min<int64_t>(*count, kLongest / length) * length;
  }
  return BadValue(key, "a time such as 500ms, 3s or 10m");
}

Result<std::vector<std::filesystem::path>> Config::Folders(std::string_view key) const {
  std::vector<std::filesystem::path> folders;
  for (const std::string& item : List(key)) {
    std::string_view place = item;
    if (place.starts_with('[')) place = Trim(place.substr(place.find(']') + 1));
    if (place.starts_with("file:")) place.remove_prefix(place.starts_with("file://") ? 7 : 5);
    if (place.empty() || place.find("://") != std::string_view::npos || place.find("${") != std::string_view::npos) {
      return BadValue(key, "a list of local folders");
    }
    std::error_code problem;
    folders.push_back(std::filesystem::absolute(place, problem).lexically_normal());
    if (problem) return ErrorFromErrno(problem.value(), place);
  }
  if (folders.empty()) return BadValue(key, "a list of local folders");
  return folders;
}

}  // namespace sengi
