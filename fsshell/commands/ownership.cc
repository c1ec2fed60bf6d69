// -chmod, -chown and -chgrp.

#include <algorithm>
#include <cctype>

#include "base/text.h"
#include "fsshell/commands/commands.h"
#include "fsshell/mode_change.h"
#include "fsshell/walk.h"

namespace sengi::fsshell {
namespace {

bool IsAccountName(std::string_view name) {
  return std::ranges::all_of(name, [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("-+_./@").find(static_cast<char>(c)) != std::string_view::npos;
  });
}

// Links below an operand are left alone, or the change would reach outside the tree.
Result<> ChangeEach(Shell& shell, const Arguments& arguments, std::string_view what, const Visitor& change) {
  const auto change_now = [&](const Item& item) -> Result<> {
    const Result<> changed = change(item);
    if (changed) return Ok();
    return Fail(changed.error().code, "changing {} of '{}': {}", what, item.shown, changed.error().Message());
  };
  const auto visit = [&](const Item& item) -> Result<> {
    if (item.is_followed_link || item.status->IsSymlink()) return Ok();
    // The right to list a directory may depend on the change.
    if (item.IsDirectory() || !arguments.Has("R")) return change_now(item);
    shell.InBackground([&change_now, item] { return change_now(item); });
    return Ok();
  };
  return Walk{.visit = visit, .is_recursive = arguments.Has("R")}.Over(shell, arguments.operands);
}

Result<> SetOwners(Shell& shell, const Arguments& arguments, std::string_view owner, std::string_view group) {
  return ChangeEach(shell, arguments, "ownership", [&](const Item& item) {
    const std::string_view new_owner = owner == item.status->owner ? "" : owner;
    const std::string_view new_group = group == item.status->group ? "" : group;
    return new_owner.empty() && new_group.empty() ? Ok() : item.fs().SetOwner(item.path(), new_owner, new_group);
  });
}

}  // namespace

Result<> Chmod(Shell& shell, Arguments& arguments) {
  const std::string text = arguments.TakeFirst();
  const std::optional<ModeChange> change = ModeChange::Parse(text);
  if (!change) return shell.Misuse(fmt::format("chmod : mode '{}' does not match the expected pattern.", text));
  return ChangeEach(shell, arguments, "permissions", [&](const Item& item) {
    const uint16_t mode = change->Apply(item.status->mode, item.IsDirectory());
    return mode == item.status->mode ? Ok() : item.fs().SetPermission(item.path(), mode);
  });
}

Result<> Chown(Shell& shell, Arguments& arguments) {
  const std::string text = arguments.TakeFirst();
  std::vector<std::string_view> names = Split(Trim(text), ':');
  if (names.size() > 2 || !std::ranges::all_of(names, IsAccountName)) {
    return shell.Misuse(fmt::format("'{}' does not match expected pattern for [owner][:group].", text));
  }
  names.resize(2);
  if (names[0].empty() && names[1].empty()) {
    return shell.Misuse(fmt::format("'{}' does not specify owner or group.", text));
  }
  return SetOwners(shell, arguments, names[0], names[1]);
}

Result<> Chgrp(Shell& shell, Arguments& arguments) {
  const std::string text = arguments.TakeFirst();
  if (Trim(text).empty() || !IsAccountName(Trim(text))) {
    return shell.Misuse(fmt::format("'{}' does not match expected pattern for group", text));
  }
  return SetOwners(shell, arguments, "", Trim(text));
}

}  // namespace sengi::fsshell
