#include "fsshell/copy/destination.h"

#include <filesystem>
#include <tuple>

#include "fsshell/expand.h"

namespace sengi::fsshell {
namespace {

std::string TakeLastOrHere(Arguments& arguments) { return arguments.operands.size() < 2 ? "." : arguments.TakeLast(); }

std::string RealPathOf(const Item& item) {
  std::error_code problem;
  const std::string real = item.fs().IsLocal() ? std::filesystem::weakly_canonical(item.path(), problem).native() : "";
  return real.empty() ? item.path() : real;
}

}  // namespace

Result<Item> TakeDestination(Shell& shell, Arguments& arguments) {
  const std::string pattern = TakeLastOrHere(arguments);
  BOOST_OUTCOME_TRY(std::vector<Item> matches, Matches(shell, pattern));
  if (matches.empty()) return NoMatch(pattern);
  if (matches.size() > 1) return PathError({.shown = pattern}, Errc::kIo, "Too many matches");
  return std::move(matches[0]);
}

Result<Item> TakeLocalDestination(Shell& shell, Arguments& arguments) {
  return LocalItem(shell, TakeLastOrHere(arguments));
}

Result<> CheckDestination(const Item& destination, size_t source_count, bool may_replace) {
  if (source_count > 1) return RequireDirectory(destination);
  if (!destination.status) return RequireParent(destination);
  return destination.IsDirectory() || may_replace ? Ok() : PathError(destination, Errc::kAlreadyExists);
}

Item TargetFor(const Item& destination, std::string_view source_name) {
  return destination.IsDirectory() ? destination.Child(source_name) : Item{destination.shown, destination.at};
}

bool IsSameFile(const Item& first, const Item& second) {
  const auto identity = [](const Item& item) {
    return std::tuple(item.fs().IsLocal(), item.status->file_id, item.status->modification_time, item.status->length);
  };
  return first.status && second.status && identity(first) == identity(second);
}

Result<> RefuseDirectoryIntoItself(const Item& source, const Item& target) {
  if (!source.IsDirectory()) return Ok();
  if (!client::IsWithin(RealPathOf(target), RealPathOf(source))) return Ok();
  if (&source.fs() != &target.fs()) {
    // One cluster may go by two names, and the copy would then never end. But an earlier copy with -p can look just
    // like its source, and must be open to another; onto itself that would be harmless.
    if (target.path() == source.path()) return Ok();
    Item twin{.at = {target.at.file_system, source.path()}};
    if (!twin.LookUp() || !IsSameFile(source, twin)) return Ok();
  }
  if (target.path() == source.path()) {
    return Fail(Errc::kIo, "`{}' to `{}': are identical", source.shown, target.Qualified());
  }
  return Fail(Errc::kIo, "`{}' to `{}': is a subdirectory of itself", source.shown, target.shown);
}

}  // namespace sengi::fsshell
