#include "pig-lite/grunt/settings.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/file.h"
#include "base/locations.h"
#include "base/text.h"

namespace sengi::pig {
namespace {

struct Mode {
  std::string_view name;
  PartNaming part_naming;
};

constexpr Mode kModes[] = {
    {"mapreduce", PartNaming::kMapReduce}, {"mapred", PartNaming::kMapReduce},  {"mr", PartNaming::kMapReduce},
    {"local", PartNaming::kMapReduce},     {"tez", PartNaming::kTez},           {"tez_local", PartNaming::kTez},
    {"spark", PartNaming::kSpark},         {"spark_local", PartNaming::kSpark},
};

bool Exists(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

// Java's format: `key=value`, `key: value` or `key value`, continued by a final backslash.
Result<> AddPropertyFile(const std::filesystem::path& file, Config& config) {
  BOOST_OUTCOME_TRY(const std::string text, ReadWholeFile(file));
  std::string entry;
  for (const std::string_view raw_line : Split(text, '\n')) {
    const std::string_view line = Trim(raw_line);
    if (entry.empty() && (line.empty() || line.starts_with('#') || line.starts_with('!'))) continue;
    entry += line;
    if (entry.ends_with('\\')) {
      entry.pop_back();
      continue;
    }
    const size_t key_end = std::min(entry.size(), entry.find_first_of("=: \t"));
    std::string_view value = Trim(std::string_view(entry).substr(key_end));
    if (value.starts_with('=') || value.starts_with(':')) value.remove_prefix(1);
    config.Set(entry.substr(0, key_end), Trim(value));
    entry.clear();
  }
  return Ok();
}

std::filesystem::path PigConfigDirectory() {
  if (const auto directory = EnvironmentValue("PIG_CONF_DIR")) return *directory;
  return std::filesystem::path(EnvironmentValue("PIG_HOME").value_or(InstallDirectory())) / "conf";
}

}  // namespace

std::filesystem::path HadoopConfigDirectory() {
  if (EnvironmentValue("HADOOP_CONF_DIR")) return ConfigDirectory();
  const std::string class_path = EnvironmentValue("PIG_CLASSPATH").value_or("");
  for (const std::string_view entry : Split(class_path, ':')) {
    if (!entry.empty() && Exists(std::filesystem::path(entry) / "core-site.xml")) return entry;
  }
  return ConfigDirectory();
}

Result<Settings> LoadSettings(const Options& options) {
  BOOST_OUTCOME_TRY(Config config, Config::Load(HadoopConfigDirectory()));
  if (const auto file = PigConfigDirectory() / "pig.properties"; Exists(file)) {
    BOOST_OUTCOME_TRY(AddPropertyFile(file, config));
  }
  for (const std::string& file : options.property_files) {
    BOOST_OUTCOME_TRY(AddPropertyFile(file, config));
  }
  const std::string java_options = EnvironmentValue("PIG_OPTS").value_or("");
  for (const std::string_view word : Split(java_options, ' ')) {
    if (word.starts_with("-D")) {
      BOOST_OUTCOME_TRY(config.AddDefinition(word.substr(2)));
    }
  }
  for (const std::string& definition : options.properties) {
    BOOST_OUTCOME_TRY(config.AddDefinition(definition));
  }
  if (!options.disabled_rules.empty()) {
    config.Set("pig.optimizer.rules.disabled", AsciiLower(fmt::to_string(fmt::join(options.disabled_rules, ","))));
  }

  const std::string name = AsciiLower(options.mode.value_or(config.Find("exectype").value_or("mapreduce")));
  const Mode* mode = std::ranges::find(kModes, name, &Mode::name);
  if (mode == std::end(kModes)) {
    return Fail(Errc::kIllegalArgument,
                "unknown mode `{}`: -x takes local, mapreduce, tez, tez_local, spark or spark_local", Printable(name));
  }
  if (name.ends_with("local")) config.Set("fs.defaultFS", "file:///");
  return Settings{std::move(config), mode->part_naming};
}

}  // namespace sengi::pig
