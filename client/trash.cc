#include "client/trash.h"

#include <algorithm>
#include <charconv>

#include "base/calendar.h"
#include "base/clock.h"
#include "base/text.h"

namespace sengi::client {
namespace {

constexpr const char* kCheckpointFormat = "%y%m%d%H%M%S";
constexpr int kMostNamesToTry = 1000;
constexpr MkdirOptions kPrivate{.mode = 0700};

// Renames to the first free name of those that `name_for` gives for 0, 1, 2 and so on.
template <class NameFor>
Result<std::string> RenameToFreeName(FileSystem& file_system, const std::string& from, bool to_trash,
                                     NameFor name_for) {
  for (int attempt = 0; attempt < kMostNamesToTry; ++attempt) {
    std::string to = name_for(attempt);
    if (file_system.LinkStat(to)) continue;
    const Result<> renamed = file_system.Rename(from, to, {.to_trash = to_trash});
    if (renamed) return to;
    if (renamed.error().code != Errc::kAlreadyExists) return renamed.error();
  }
  return Fail(Errc::kAlreadyExists, "No name beside {} is free", name_for(0));
}

}  // namespace

Trash::Trash(FileSystem& file_system, std::chrono::milliseconds interval)
    : file_system_(&file_system), root_(JoinPath(file_system.HomeDirectory(), ".Trash")), interval_(interval) {}

Result<Trash> Trash::Of(FileSystem& file_system, const Config& config) {
  constexpr std::string_view kKey = "fs.trash.interval";
  BOOST_OUTCOME_TRY(const ServerDefaults defaults, file_system.Defaults());
  auto minutes = static_cast<double>(defaults.trash_interval_minutes);
  // The key's default is the NameNode's affair: nothing would ever empty a trash that only the client believes in.
  if (minutes == 0 && config.IsSet(kKey)) {
    const std::string text = config.Text(kKey);
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), minutes);
    if (problem != std::errc() || end != text.data() + text.size()) {
      return Fail(Errc::kInvalidArgument, "{} is '{}', which is not a number of minutes", kKey, Printable(text));
    }
  }
  constexpr double kCenturyMinutes = 100.0 * 365 * 24 * 60;
  return Trash(file_system,
               std::chrono::milliseconds(static_cast<int64_t>(std::min(kCenturyMinutes, minutes) * 60'000)));
}

Result<std::string> Trash::MakeDirectoryFor(const std::string& path) {
  const std::string old_parent(ParentOf(path).substr(1));
  std::string directory = JoinPath(root_, "Current");
  if (const std::string usual = JoinPath(directory, old_parent); file_system_->Mkdirs(usual, kPrivate)) return usual;
  // A file that was removed earlier may have the name of one of these directories.
  for (const std::string_view name : Split(old_parent, '/')) {
    directory = JoinPath(directory, name);
    if (const auto status = file_system_->LinkStat(directory); status && !status.value().IsDirectory()) {
      directory += std::to_string(SystemClock().EpochMillis());
    }
  }
  BOOST_OUTCOME_TRY(file_system_->Mkdirs(directory, kPrivate));
  return directory;
}

Result<std::string> Trash::Take(const std::string& path) {
  if (IsWithin(root_, path)) {
    return Fail(Errc::kIo,
                "Cannot move \"{}\" to the trash, as it contains the trash. Consider using -skipTrash option",
                file_system_->Root().WithPath(path).ToString());
  }
  Result<std::string> moved = MakeDirectoryFor(path);
  if (moved) {
    const std::string usual = JoinPath(moved.value(), NameOf(path));
    moved = RenameToFreeName(*file_system_, path, true, [&](int attempt) {
      return attempt == 0 ? usual : usual + std::to_string(SystemClock().EpochMillis() + attempt - 1);
    });
  }
  if (moved) return moved;
  const Uri intended = file_system_->Root().WithPath(root_ + "/Current" + path);
  return Fail(moved.error().code, "Failed to move {} to trash {}: {}", file_system_->Root().WithPath(path).ToString(),
              intended.ToString(), moved.error().Message());
}

Result<> Trash::Checkpoint() {
  const std::string usual = JoinPath(root_, FormatLocalTime(SystemClock().EpochMillis(), kCheckpointFormat));
  const auto renamed = RenameToFreeName(*file_system_, JoinPath(root_, "Current"), false, [&](int attempt) {
    return attempt == 0 ? usual : fmt::format("{}-{}", usual, attempt);
  });
  return renamed || renamed.error().code == Errc::kNotFound ? Ok() : renamed.error();
}

Result<> Trash::DeleteCheckpoints(bool only_expired) {
  const auto entries = file_system_->List(root_);
  if (!entries) return entries.error().code == Errc::kNotFound ? Ok() : entries.error();
  for (const FileStatus& entry : entries.value()) {
    const auto made = ParseLocalTime(std::string(Split(entry.Name(), '-')[0]), kCheckpointFormat);
    if (!made || (only_expired && *made >= SystemClock().EpochMillis() - interval_.count())) continue;
    BOOST_OUTCOME_TRY(file_system_->Delete(entry.path, true));
  }
  return Ok();
}

}  // namespace sengi::client
