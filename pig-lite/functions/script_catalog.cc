#include "pig-lite/functions/script_catalog.h"

#include <algorithm>

#include "pig-lite/external/stream_command.h"
#include "pig-lite/external/user_functions.h"
#include "pig-lite/formats/avro.h"
#include "pig-lite/formats/bin_storage.h"
#include "pig-lite/formats/csv.h"
#include "pig-lite/formats/json_formats.h"
#include "pig-lite/formats/multi_storage.h"
#include "pig-lite/formats/pig_storage.h"
#include "pig-lite/functions/builtin.h"

namespace sengi::pig {
namespace {

using Arguments = std::span<const std::string>;

struct Format {
  std::string_view name;
  Result<std::shared_ptr<Loader>> (*make_loader)(const Environment&, Arguments);
  Result<std::shared_ptr<Storer>> (*make_storer)(Arguments);
};

constexpr Format kFormats[] = {
    {"PigStorage", MakePigStorageLoader, MakePigStorageStorer},
    {"TextLoader", [](const Environment& environment, Arguments) { return MakeTextLoader(environment); }, nullptr},
    {"JsonLoader", MakeJsonLoader, nullptr},
    {"JsonStorage", nullptr, MakeJsonStorer},
    {"CSVExcelStorage", MakeCsvExcelLoader, MakeCsvExcelStorer},
    {"CSVLoader", MakeCsvLoader, nullptr},
    {"AvroStorage", MakeAvroLoader, MakeAvroStorer},
    {"BinStorage", MakeBinLoader, MakeBinStorer},
    {"MultiStorage", nullptr, MakeMultiStorer},
};

// Piggybank's classes are known by their short names too, as if its packages were imported.
std::string_view ShortName(std::string_view name) {
  for (const std::string_view package :
       {"org.apache.pig.builtin.", "org.apache.pig.piggybank.evaluation.", "org.apache.pig.piggybank.storage.avro.",
        "org.apache.pig.piggybank.storage."}) {
    if (name.starts_with(package)) return name.substr(package.size());
  }
  return name;
}

// A name that is close to one of ours may still be a class that only Apache Pig has.
std::string WithApacheHint(std::string_view guess) {
  return guess.empty() ? std::string(kApachePigHint) : fmt::format("{} If not, {}", guess, kApachePigHint);
}

template <class Maker>
Result<Maker> FindFormat(const syntax::FunctionSpec& spec, Maker Format::* maker, std::string_view role) {
  std::vector<std::string> names;
  for (const Format& format : kFormats) {
    if (format.*maker == nullptr) continue;
    if (format.name == ShortName(spec.name)) return format.*maker;
    names.emplace_back(format.name);
  }
  const std::string guess = DidYouMean(ShortName(spec.name), names);
  return ErrorAt(spec.where, fmt::format("`{}` is not a {} that pig-lite has", spec.name, role), WithApacheHint(guess));
}

}  // namespace

ScriptCatalog::ScriptCatalog(const Environment& environment)
    : environment_(environment),
      builtins_(std::make_unique<Builtins>()),
      user_functions_(std::make_unique<UserFunctions>(environment)) {}

ScriptCatalog::~ScriptCatalog() = default;

Result<> ScriptCatalog::RegisterJar(const std::string& path) { return user_functions_->RegisterJar(path); }

Result<> ScriptCatalog::RegisterScript(const std::string& path, const std::string& language,
                                       const std::string& prefix) {
  return user_functions_->RegisterScript(path, language, prefix);
}

std::vector<std::string> ScriptCatalog::Names() const {
  std::vector<std::string> names = builtins_->Names();
  names.insert(names.end(), {"COUNT", "COUNT_STAR", "SUM", "AVG", "MIN", "MAX"});
  for (const Format& format : kFormats) names.emplace_back(format.name);
  std::ranges::copy(user_functions_->Names(), std::back_inserter(names));
  return names;
}

Result<BoundFunction> ScriptCatalog::BindFunction(const syntax::FunctionSpec& spec,
                                                  std::span<const Argument> arguments) {
  const std::string_view name = ShortName(spec.name);
  if (builtins_->Has(name) && !user_functions_->HasScriptFunction(spec.name))
    return builtins_->Bind({name, spec.arguments, arguments});
  BOOST_OUTCOME_TRY(std::optional<BoundFunction> bound, user_functions_->Bind(spec, arguments));
  if (bound) return std::move(*bound);
  std::string hint = DidYouMean(name, Names());
  if (name == "POW") hint = "it is org.apache.pig.piggybank.evaluation.math.POW";
  if (name == "LENGTH") hint = "SIZE gives a text's length";
  if (hint.empty()) hint = "REGISTER the jar or Python file that defines it";
  if (name != "POW" && name != "LENGTH")
    hint += fmt::format("{} a class of Apache Pig's, {}", hint.ends_with('?') ? " For" : "; for", kApachePigHint);
  return ErrorAt(spec.where, fmt::format("there is no function `{}`", spec.name), hint);
}

Result<BoundFunction> ScriptCatalog::BindMatches(std::span<const Argument> arguments) {
  return builtins_->Bind({"MATCHES", {}, arguments});
}

Result<std::shared_ptr<Loader>> ScriptCatalog::MakeLoader(const syntax::FunctionSpec& spec) {
  BOOST_OUTCOME_TRY(const auto make, FindFormat(spec, &Format::make_loader, "loader"));
  return make(environment_, spec.arguments);
}

Result<std::shared_ptr<Storer>> ScriptCatalog::MakeStorer(const syntax::FunctionSpec& spec) {
  BOOST_OUTCOME_TRY(const auto make, FindFormat(spec, &Format::make_storer, "storer"));
  return make(spec.arguments);
}

Result<std::shared_ptr<StreamRunner>> ScriptCatalog::MakeStream(const syntax::StreamCommand& command) {
  return MakeStreamRunner(environment_, command);
}

}  // namespace sengi::pig
