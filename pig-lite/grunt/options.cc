#include "pig-lite/grunt/options.h"

#include <algorithm>

#include "base/text.h"
#include "pig-lite/parser/diagnostic.h"

namespace sengi::pig {
namespace {

using Action = Options::Action;

struct Flag {
  std::string_view letter;
  std::string_view name;
  std::string_view value;  // What follows it, if anything.
  std::string_view help;   // Empty for a flag that only tunes Apache Pig.
  void (*apply)(Options&, const std::string& value) = nullptr;
};

template <Action kAction>
void Choose(Options& options, const std::string& /*value*/) {
  options.action = kAction;
}

template <auto kMember>
void Assign(Options& options, const std::string& value) {
  options.*kMember = value;
}

template <auto kMember>
void Append(Options& options, const std::string& value) {
  (options.*kMember).push_back(value);
}

constexpr Flag kFlags[] = {
    {"x", "exectype", "MODE", "local, mapreduce (the default), tez, tez_local, spark or spark_local",
     Assign<&Options::mode>},
    {"f", "file", "FILE", "Path to the script to execute", Assign<&Options::script_file>},
    {"e", "execute", "TEXT", "Commands to execute (within quotes)", Assign<&Options::script_text>},
    {"p", "param", "NAME=VALUE", "The value of $NAME in the script", Append<&Options::parameters>},
    {"m", "param_file", "FILE", "Path to a file of NAME=VALUE lines", Append<&Options::parameter_files>},
    {"D", "", "KEY=VALUE", "Set a property", Append<&Options::properties>},
    {"P", "propertyFile", "FILE", "Path to a property file", Append<&Options::property_files>},
    {"c", "check", "", "Check the syntax, names and types, and run nothing", Choose<Action::kCheck>},
    {"r", "dryrun", "", "Write the script with its parameters and macros replaced, and run nothing",
     Choose<Action::kDryRun>},
    {"F", "stop_on_failure", "", "Stop at the first failure",
     [](Options& options, const std::string&) { options.properties.emplace_back("stop.on.failure=true"); }},
    {"M", "no_multiquery", "", "Run each STORE by itself",
     [](Options& options, const std::string&) { options.properties.emplace_back("opt.multiquery=false"); }},
    {"t", "optimizer_off", "RULE", "Turn an optimization off, or All", Append<&Options::disabled_rules>},
    {"", "apache", "", "Hand the script to Apache Pig on YARN", Choose<Action::kApache>},
    {"", "classpath", "", "Print the class path for Java functions and PigServer", Choose<Action::kClassPath>},
    {"i", "version", "", "Display version information", Choose<Action::kVersion>},
    {"h", "help", "", "Display this message", Choose<Action::kHelp>},
    {"4", "log4jconf", "FILE", ""},
    {"l", "logfile", "FILE", ""},
    {"d", "debug", "LEVEL", ""},
    {"j", "jar", "FILE", ""},
    {"b", "brief", "", ""},
    {"v", "verbose", "", ""},
    {"w", "warning", "", ""},
    {"N", "no_fetch", "", ""},
    {"", "useHCatalog", "", ""},
    {"", "printCmdDebug", "", ""},
};

Error UnknownFlag(std::string_view word) {
  if (word == "-g" || word == "-embedded") {
    return Fail(Errc::kInvalidArgument, "{} needs Apache Pig's own engine; {}", word, kApachePigHint);
  }
  std::vector<std::string> names;
  for (const Flag& flag : kFlags) names.push_back(fmt::format("-{}", flag.name));
  const std::string guess = DidYouMean(word, names);
  return Fail(Errc::kInvalidArgument, "unknown option {}; {}", Printable(word),
              guess.empty() ? "`pig -h` lists the options" : guess);
}

}  // namespace

Result<Options> ParseOptions(std::span<const std::string> words) {
  Options options;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string_view word = words[i];
    if (!word.starts_with('-') || word == "-") {
      if (options.script_file) return Fail(Errc::kInvalidArgument, "unexpected `{}` after the script", Printable(word));
      options.script_file = word;
      continue;
    }
    if (word.starts_with("-D") && word.size() > 2) {
      options.properties.emplace_back(word.substr(2));
      continue;
    }
    const std::string_view name = word.substr(word.starts_with("--") ? 2 : 1);
    const Flag* flag = std::ranges::find_if(kFlags, [&](const Flag& f) { return f.letter == name || f.name == name; });
    if (flag == std::end(kFlags) || name.empty()) return UnknownFlag(word);
    if (!flag->value.empty() && ++i == words.size()) {
      return Fail(Errc::kInvalidArgument, "{} needs a value: {}", word, flag->value);
    }
    if (flag->apply != nullptr) flag->apply(options, words[i]);
    if (options.action == Action::kApache || options.action == Action::kHelp) break;
    // All that follows -e is the script.
    while (options.script_text && i + 1 < words.size()) *options.script_text += " " + words[++i];
  }
  return options;
}

std::string Usage() {
  std::string text =
      "USAGE: pig [options] [-]                  Run interactively in grunt shell.\n"
      "       pig [options] -e[xecute] cmd ...   Run cmd(s).\n"
      "       pig [options] [-f[ile]] file       Run cmds found in file.\n"
      "  options include:\n";
  std::string ignored;
  for (const Flag& flag : kFlags) {
    std::string names = flag.letter.empty() ? "" : fmt::format("-{}", flag.letter);
    if (!flag.name.empty()) names += fmt::format("{}-{}", names.empty() ? "" : ", ", flag.name);
    if (flag.help.empty()) {
      ignored += fmt::format(" -{}", flag.name);
    } else {
      text += fmt::format("    {:28} {}\n", fmt::format("{} {}", names, flag.value), flag.help);
    }
  }
  return fmt::format("{}  accepted, with no effect:\n   {}\n", text, ignored);
}

}  // namespace sengi::pig
