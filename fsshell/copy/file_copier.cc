#include "fsshell/copy/file_copier.h"

#include "base/checksum.h"
#include "base/endian.h"
#include "fsshell/acl.h"
#include "fsshell/copy/destination.h"
#include "fsshell/copy/whole_file.h"
#include "fsshell/streams.h"

namespace sengi::fsshell {
namespace {

constexpr uint64_t kLargeFileBytes = uint64_t{512} << 10;

Result<> RemoveIfUnchanged(const Item& source) {
  BOOST_OUTCOME_TRY(client::FileStatus now, source.fs().Stat(source.path()));
  if (!IsSameFile(source, {.at = source.at, .status = std::move(now)})) {
    return PathError(source, Errc::kIo, "Changed while it was copied, so it was not removed");
  }
  BOOST_OUTCOME_TRY(source.fs().Delete(source.path(), false));
  return Ok();
}

}  // namespace

FileCopier::FileCopier(const Shell& shell, CopyOptions options, const std::vector<Item>& sources)
    : options_(std::move(options)), progress_(shell, sources) {}

Result<> FileCopier::Copy(const Item& source, const Item& target) {
  if (target.status && !options_.may_replace) return PathError(target, Errc::kAlreadyExists);
  if (options_.removes_sources && IsSameFile(source, target)) {
    return Fail(Errc::kIo, "`{}' to `{}': are identical", source.shown, target.shown);
  }
  BOOST_OUTCOME_TRY(const auto stream,
                    source.fs().Open(source.path(), {.verify_checksums = options_.verifies_checksums}));
  const bool is_large = stream->Length() >= kLargeFileBytes;
  if (is_large) large_file_slots_.acquire();
  const Result<> copied = CopyStream(*stream, source, target);
  if (is_large) large_file_slots_.release();
  BOOST_OUTCOME_TRY(copied);
  if (options_.writes_crc_files) {
    BOOST_OUTCOME_TRY(WriteCrcFile(target));
  }
  BOOST_OUTCOME_TRY(KeepAttributes(source, target));
  return options_.removes_sources && !source.is_behind_link && !IsDeviceOrPipe(source) ? RemoveIfUnchanged(source)
                                                                                       : Ok();
}

Result<> FileCopier::CopyStream(client::FileReader& stream, const Item& source, const Item& target) {
  WholeFileOptions how{.may_replace = options_.may_replace, .is_direct = options_.is_direct};
  how.create.lazy_persist = options_.is_lazy;
  how.create.replication = options_.is_lazy ? 1 : 0;
  if (source.status) {
    // A private file is private while it is copied, too.
    if (options_.Keeps('p') || options_.Keeps('a')) how.create.mode = (source.status->mode & 0666) | 0600;
    how.is_temporary_name_taken = [&] {
      return options_.removes_sources || source.fs().LinkStat(source.path() + std::string(kCopyingSuffix)) ||
             source.path() == target.path() + std::string(kCopyingSuffix);
    };
  }
  return WriteWholeFile(unfinished_, target, how, [&](client::FileWriter& writer) -> Result<> {
    BOOST_OUTCOME_TRY(progress_.Transfer(stream, writer));
    // It is about to be the only copy. A cluster syncs when a file closes.
    return options_.removes_sources && target.fs().IsLocal() ? writer.Sync() : Ok();
  });
}

// The format of Hadoop's local file system.
Result<> FileCopier::WriteCrcFile(const Item& target) {
  constexpr ChunkChecksums kChecksums{.type = ChecksumType::kCrc32, .chunk_bytes = 512};
  static_assert(kPumpBytes % kChecksums.chunk_bytes == 0);
  BOOST_OUTCOME_TRY(const auto file, target.fs().Open(target.path()));
  const client::Location at = target.at.Parent().Child(fmt::format(".{}.crc", target.Name()));
  return WriteWholeFile(unfinished_, {at.path, at}, {.may_replace = true}, [&](client::FileWriter& writer) -> Result<> {
    std::string header("crc\0", 4);
    AppendBigEndian(header, kChecksums.chunk_bytes);
    BOOST_OUTCOME_TRY(writer.Write(header));
    return Pump(SourceOf(*file), [&](std::string_view bytes) {
      std::string crcs(kChecksums.SizeFor(bytes.size()), '\0');
      kChecksums.Compute(bytes, crcs.data());
      return writer.Write(crcs);
    });
  });
}

Result<> FileCopier::KeepAttributes(const Item& source, const Item& target) const {
  const client::FileStatus& status = *source.status;
  client::FileSystem& file_system = target.fs();
  if (options_.Keeps('t')) {
    BOOST_OUTCOME_TRY(file_system.SetTimes(target.path(), status.modification_time, status.access_time));
  }
  if (options_.Keeps('o')) {
    BOOST_OUTCOME_TRY(file_system.SetOwner(target.path(), status.owner, status.group));
  }
  if (options_.Keeps('p') || options_.Keeps('a')) {
    BOOST_OUTCOME_TRY(file_system.SetPermission(target.path(), status.mode));
  }
  if (options_.Keeps('a') && status.has_acl) {
    BOOST_OUTCOME_TRY(const auto acl, WholeAclOf(source));
    BOOST_OUTCOME_TRY(file_system.ChangeAcl(target.path(), client::AclChange::kSet, acl));
  }
  if (options_.Keeps('x')) {
    BOOST_OUTCOME_TRY(const auto xattrs, source.fs().GetXattrs(source.path()));
    for (const client::Xattr& xattr : xattrs) {
      BOOST_OUTCOME_TRY(file_system.SetXattr(target.path(), xattr));
    }
  }
  return Ok();
}

}  // namespace sengi::fsshell
