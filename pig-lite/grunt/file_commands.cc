#include "pig-lite/grunt/file_commands.h"

#include <fmt/ranges.h>

#include "base/child_process.h"
#include "base/locations.h"
#include "base/text.h"
#include "client/glob.h"
#include "pig-lite/grunt/console.h"
#include "pig-lite/grunt/interpreter.h"
#include "pig-lite/parser/lexer.h"

namespace sengi::pig::command {
namespace {

using client::FileStatus;

struct Entry {
  client::Location location;
  FileStatus status;
};

Error Missing(const syntax::Name& path) {
  return ErrorAt(path.where, fmt::format("File or directory {} does not exist", Printable(path.text)));
}

Result<Entry> Find(const Interpreter& pig, const syntax::Name& path) {
  BOOST_OUTCOME_TRY(client::Location location, pig.environment.Resolve(path.text));
  Result<FileStatus> status = location.file_system->Stat(location.path);
  if (!status) return status.error().code == Errc::kNotFound ? Missing(path) : status.error();
  return Entry{std::move(location), std::move(status).value()};
}

// A directory's entries, or the file itself.
Result<std::vector<FileStatus>> Contents(const Entry& entry) {
  if (entry.status.IsDirectory()) return entry.location.file_system->List(entry.location.path);
  return std::vector{entry.status};
}

Result<> PrintFile(const Interpreter& pig, client::FileSystem& file_system, const std::string& path) {
  BOOST_OUTCOME_TRY(const std::unique_ptr<client::FileReader> reader, file_system.Open(path));
  std::string buffer(256 << 10, '\0');
  for (size_t size = buffer.size(); size == buffer.size();) {
    if (pig.environment.cancelled) return Error{Errc::kCancelled};
    BOOST_OUTCOME_TRY(size, reader->Read(buffer));
    BOOST_OUTCOME_TRY(PrintResult(std::string_view(buffer).substr(0, size)));
  }
  return Ok();
}

Result<> RunProgram(const std::vector<std::string>& arguments, std::string_view name, std::string directory = {}) {
  BOOST_OUTCOME_TRY(ChildProcess child, ChildProcess::Start(arguments, {.directory = std::move(directory)}));
  if (const int status = child.Wait(); status != 0) return Fail(Errc::kIo, "`{}` ended with status {}", name, status);
  return Ok();
}

// The shell gets the script's properties, so it sees the same file system.
Result<> RunFileShell(const Interpreter& pig, const std::vector<std::string>& words) {
  const Environment& environment = pig.environment;
  std::vector<std::string> arguments = {InstallDirectory() / "bin/hadoop", "fs"};
  for (const std::string& key : environment.properties.Keys()) {
    if (key.starts_with("fs.") || key.starts_with("dfs.")) {
      arguments.insert(arguments.end(),
                       {"-D", fmt::format("{}={}", key, environment.properties.Find(key).value_or(""))});
    }
  }
  std::string local_directory;
  if (const std::optional<client::Location>& directory = environment.working_directory) {
    if (directory->file_system->IsLocal()) {
      local_directory = directory->path;
    } else {
      arguments.insert(arguments.end(), {"-D", "sengi.client.working.dir=" + directory->path});
    }
  }
  arguments.insert(arguments.end(), words.begin(), words.end());
  return RunProgram(arguments, "fs " + words[0], local_directory);
}

}  // namespace

Result<> Cat(Interpreter& pig, const syntax::Command& command) {
  for (const syntax::Name& path : command.words) {
    BOOST_OUTCOME_TRY(const Entry entry, Find(pig, path));
    BOOST_OUTCOME_TRY(const std::vector<FileStatus> files, Contents(entry));
    for (const FileStatus& file : files) {
      const bool hidden = entry.status.IsDirectory() && (file.Name().starts_with('.') || file.Name().starts_with('_'));
      if (!file.IsDirectory() && !hidden) {
        BOOST_OUTCOME_TRY(PrintFile(pig, *entry.location.file_system, file.path));
      }
    }
  }
  return Ok();
}

Result<> Cd(Interpreter& pig, const syntax::Command& command) {
  if (command.words.empty()) {
    pig.environment.working_directory.reset();
    return Ok();
  }
  BOOST_OUTCOME_TRY(Entry entry, Find(pig, command.words[0]));
  if (!entry.status.IsDirectory()) return ErrorAt(command.words[0].where, "this is not a directory");
  pig.environment.working_directory = std::move(entry.location);
  return Ok();
}

Result<> Pwd(Interpreter& pig, const syntax::Command& /*command*/) {
  BOOST_OUTCOME_TRY(const client::Location here, pig.environment.Resolve("."));
  return PrintResult(here.ToUri().ToString() + "\n");
}

Result<> Ls(Interpreter& pig, const syntax::Command& command) {
  BOOST_OUTCOME_TRY(const Entry entry, Find(pig, command.words.empty() ? syntax::Name{"."} : command.words[0]));
  BOOST_OUTCOME_TRY(const std::vector<FileStatus> files, Contents(entry));
  std::string text;
  for (const FileStatus& file : files) {
    text += entry.location.ToUri().WithPath(file.path).ToString();
    text += file.IsDirectory() ? "\t<dir>\n" : fmt::format("<r {}>\t{}\n", file.replication, file.length);
  }
  return PrintResult(text);
}

Result<> Mkdir(Interpreter& pig, const syntax::Command& command) {
  BOOST_OUTCOME_TRY(const client::Location directory, pig.environment.Resolve(command.words[0].text));
  return directory.file_system->Mkdirs(directory.path);
}

Result<> Mv(Interpreter& pig, const syntax::Command& command) {
  BOOST_OUTCOME_TRY(const Entry from, Find(pig, command.words[0]));
  BOOST_OUTCOME_TRY(const client::Location to, pig.environment.Resolve(command.words[1].text));
  if (to.file_system != from.location.file_system)
    return ErrorAt(command.words[1].where, "this is on another file system");
  BOOST_OUTCOME_TRY(const bool moved, to.file_system->Move(from.location.path, to.path));
  if (moved) return Ok();
  return ErrorAt(command.words[1].where, "cannot move it here: the name is taken, or its folder is missing");
}

Result<> Remove(Interpreter& pig, const syntax::Command& command) {
  for (const syntax::Name& path : command.words) {
    BOOST_OUTCOME_TRY(const client::Location pattern, pig.environment.Resolve(path.text));
    BOOST_OUTCOME_TRY(const std::vector<client::GlobMatch> matches, client::Glob(*pattern.file_system, pattern.path));
    if (matches.empty() && command.verb.text == "rm") return Missing(path);
    for (const client::GlobMatch& match : matches) {
      BOOST_OUTCOME_TRY(pattern.file_system->Delete(match.path, true));
    }
  }
  return Ok();
}

Result<> Copy(Interpreter& pig, const syntax::Command& command) {
  std::vector<std::string> words = {"-cp", "-f"};
  for (const syntax::Name& path : command.words) {
    const bool local = command.verb.text == (words.size() == 2 ? "copyfromlocal" : "copytolocal");
    BOOST_OUTCOME_TRY(client::Uri uri, client::Uri::Parse(path.text));
    if (uri.scheme.empty()) uri.scheme = "file";
    BOOST_OUTCOME_TRY(const client::Location location,
                      local ? pig.environment.files.Resolve(uri) : pig.environment.Resolve(path.text));
    // Unlike the shell's, Grunt's copy makes the folders that it needs.
    if (words.size() == 3) {
      BOOST_OUTCOME_TRY(location.file_system->Mkdirs(location.Parent().path));
    }
    words.push_back(location.ToUri().ToString());
  }
  return RunFileShell(pig, words);
}

Result<> Fs(Interpreter& pig, const syntax::Command& command) {
  std::vector<std::string> words;
  for (const syntax::Name& word : command.words) words.push_back(word.text);
  if (constexpr std::string_view kDash = "–"; words[0].starts_with(kDash)) words[0].replace(0, kDash.size(), "-");
  return RunFileShell(pig, words);
}

Result<> Sh(Interpreter& /*pig*/, const syntax::Command& command) {
  // As in Apache Pig, the words lose their quotes and escapes before the shell sees them.
  std::vector<std::string> words;
  for (const syntax::Name& word : command.words) {
    const Result<std::string> unescaped = Unescape(word.text);
    words.push_back(unescaped ? unescaped.value() : word.text);
  }
  return RunProgram({"sh", "-c", fmt::to_string(fmt::join(words, " "))}, words[0]);
}

}  // namespace sengi::pig::command
