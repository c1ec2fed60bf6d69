#include "fsshell/copy/whole_file.h"

#include <unistd.h>

#include <filesystem>
#include <random>
#include <tuple>

namespace sengi::fsshell {
namespace {

// Never overwrites: if two copies shared one temporary file, the first to finish could publish the other's half.
Result<UnfinishedFiles::Entry> CreateTemporary(UnfinishedFiles& unfinished, const Item& target,
                                               const WholeFileOptions& options) {
  const client::Location usual{target.at.file_system, target.path() + std::string(kCopyingSuffix)};
  auto created = unfinished.Create(usual, options.create);
  if (created) return created;
  const Errc code = created.error().code;
  if (code == Errc::kAlreadyExists || code == Errc::kAlreadyBeingCreated || code == Errc::kRecoveryInProgress) {
    const bool is_data = options.is_temporary_name_taken && options.is_temporary_name_taken();
    if (!is_data) std::ignore = target.fs().Delete(usual.path, false);
  } else if (code != Errc::kNameTooLong) {
    return created;
  }
  std::random_device random;
  const std::string name = fmt::format("_{:08x}{:08x}{}", random(), random(), kCopyingSuffix);
  return unfinished.Create(target.at.Parent().Child(name), options.create);
}

}  // namespace

bool IsDeviceOrPipe(const Item& target) {
  if (!target.status || !target.fs().IsLocal() || target.status->IsSymlink()) return false;
  std::error_code ignored;
  const std::string& path = target.path();
  return std::filesystem::is_other(path, ignored) || path.starts_with("/dev/std") || path.starts_with("/dev/fd/") ||
         path.starts_with("/proc/");
}

Result<> WriteWholeFile(UnfinishedFiles& unfinished, const Item& target, const WholeFileOptions& options,
                        const std::function<Result<>(client::FileWriter&)>& fill) {
  if (target.status && (target.IsDirectory() || !options.may_replace)) return PathError(target, Errc::kAlreadyExists);
  if (IsDeviceOrPipe(target)) {
    BOOST_OUTCOME_TRY(const auto writer, target.fs().Append(target.path()));
    BOOST_OUTCOME_TRY(fill(*writer));
    BOOST_OUTCOME_TRY(writer->Close());
    // Opening /dev/stdout gave a position of its own, so whoever writes there next would write over all this.
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
      std::error_code ignored;
      if (std::filesystem::equivalent(target.path(), fmt::format("/dev/fd/{}", stream), ignored))
        lseek(stream, 0, SEEK_END);
    }
    return Ok();
  }
  const bool is_direct = options.is_direct && !target.status;
  BOOST_OUTCOME_TRY(const auto file, is_direct ? unfinished.Create(target.at, options.create)
                                               : CreateTemporary(unfinished, target, options));
  Result<> result = fill(*file.writer);
  if (result) result = file.writer->Close();
  if (result && !is_direct) {
    result = target.fs().Rename(file.location->path, target.path(), {.overwrite = options.may_replace});
    if (!result && result.error().code == Errc::kAlreadyExists) result = PathError(target, Errc::kAlreadyExists);
  }
  if (result) {
    unfinished.Keep(file);
  } else {
    unfinished.Delete(file);
  }
  return result;
}

}  // namespace sengi::fsshell
