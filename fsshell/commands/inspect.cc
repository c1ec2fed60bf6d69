// -stat, -test and -checksum.

#include <memory>

#include "fsshell/commands/commands.h"
#include "fsshell/format.h"
#include "fsshell/walk.h"

namespace sengi::fsshell {
namespace {

std::string StatField(char letter, const Item& item) {
  constexpr const char* kTimeFormat = "%Y-%m-%d %H:%M:%S";
  const client::FileStatus& status = *item.status;
  switch (letter) {
    case 'a':
      return fmt::format("{:o}", status.mode);
    case 'A':
      return FormatMode(status.mode);
    case 'b':
      return std::to_string(status.length);
    case 'F':
      return status.IsDirectory() ? "directory" : status.IsFile() ? "regular file" : "symlink";
    case 'g':
      return status.group;
    case 'n':
      return std::string(item.Name());
    case 'o':
      return std::to_string(status.block_size);
    case 'r':
      return std::to_string(status.replication);
    case 'u':
      return status.owner;
    case 'x':
      return FormatUtcTime(status.access_time, kTimeFormat);
    case 'X':
      return std::to_string(status.access_time);
    case 'y':
      return FormatUtcTime(status.modification_time, kTimeFormat);
    case 'Y':
      return std::to_string(status.modification_time);
    default:
      return {letter};
  }
}

Result<bool> Holds(const Arguments& test, const Item& item) {
  if (!item.status) return false;
  if (test.Has("d")) return item.IsDirectory();
  if (test.Has("f")) return item.status->IsFile();
  if (test.Has("s")) return item.status->length > 0;
  if (test.Has("z")) return item.status->length == 0;
  if (test.Has("e")) return true;
  const Result<> access = item.fs().CheckAccess(item.path(), test.Has("r") ? 4 : 2);
  if (access) return true;
  if (access.error().code == Errc::kAccessDenied || access.error().code == Errc::kNotFound) return false;
  return access.error();
}

}  // namespace

Result<> Stat(Shell& shell, Arguments& arguments) {
  const std::string format = arguments.operands[0].find('%') == std::string::npos ? "%y" : arguments.TakeFirst();
  const Result<Arguments> paths = Arguments::Parse({"R", 1}, arguments.operands);
  if (!paths) return shell.Misuse(paths.error().detail);
  const auto print = [&](const Item& item) {
    std::string line;
    for (size_t i = 0; i < format.size(); ++i) {
      if (format[i] != '%') {
        line += format[i];
      } else if (++i < format.size()) {
        line += StatField(format[i], item);
      }
    }
    shell.console().Line("{}", line);
    return Ok();
  };
  return Walk{.visit = print, .is_recursive = arguments.Has("R"), .only_reads = true}.Over(shell,
                                                                                           paths.value().operands);
}

Result<> Test(Shell& shell, Arguments& arguments) {
  if (arguments.FlagCount() == 0) return shell.Misuse("No test flag given");
  if (arguments.FlagCount() > 1) return shell.Misuse("Only one test flag is allowed");
  const auto test = [&](const Item& item) -> Result<> {
    BOOST_OUTCOME_TRY(const bool holds, Holds(arguments, item));
    if (!holds) shell.Answer(1);
    return Ok();
  };
  return Walk{.visit = test, .on_missing = test}.Over(shell, arguments.operands);
}

Result<> Checksum(Shell& shell, Arguments& arguments) {
  const auto visit = [&](const Item& item) -> Result<> {
    if (item.IsDirectory()) return arguments.Has("R") ? Ok() : RequireNotDirectory(item);
    auto text = std::make_shared<std::string>();
    const auto compute = [text, at = item.at]() -> Result<> {
      BOOST_OUTCOME_TRY(const auto sum, at.file_system->Checksum(at.path));
      *text = sum ? sum->algorithm + '\t' + FormatHex(sum->bytes) : "NONE";
      return Ok();
    };
    shell.InBackground(compute, [&, text, item] {
      shell.console().Line("{}\t{}{}", item.shown, *text,
                           arguments.Has("v") ? fmt::format("\tBlockSize={}", item.status->block_size) : "");
      return Ok();
    });
    return Ok();
  };
  return Walk{.visit = visit, .is_recursive = arguments.Has("R"), .only_reads = true}.Over(shell, arguments.operands);
}

}  // namespace sengi::fsshell
