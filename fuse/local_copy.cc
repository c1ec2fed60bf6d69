#include "fuse/local_copy.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "client/aligned_buffer.h"

namespace sengi::fuse {
namespace {

constexpr uint64_t kTransferBytes = 1 << 20;

Result<Descriptor> OpenNamelessFile(const std::filesystem::path& folder) {
  BOOST_OUTCOME_TRY(CreatePrivateDirectories(folder));
  return OpenFile(folder, O_TMPFILE | O_RDWR);
}

}  // namespace

Result<LocalCopy> LocalCopy::Make(const std::filesystem::path& folder, client::FileReader& source, uint64_t length) {
  Result<Descriptor> file = OpenNamelessFile(folder);
  if (!file) return Fail(Errc::kIo, "cannot make a local copy in sengi.fuse.copy.dir: {}", file.error().Message());
  LocalCopy copy(std::move(file).value());
  const client::AlignedBuffer buffer(std::min(length, kTransferBytes));
  while (copy.length_ < length) {
    const std::span<char> room = buffer.span().first(std::min(length - copy.length_, kTransferBytes));
    BOOST_OUTCOME_TRY(const size_t count, source.Read(room));
    if (count == 0) return Error{Errc::kEndOfFile};
    BOOST_OUTCOME_TRY(copy.WriteAt(copy.length_, {room.data(), count}));
  }
  return copy;
}

Result<size_t> LocalCopy::ReadAt(uint64_t offset, std::span<char> buffer) const {
  if (offset >= length_) return size_t{0};
  return ReadFullyAt(file_.get(), buffer.first(std::min(buffer.size(), length_ - offset)), offset);
}

Result<> LocalCopy::WriteAt(uint64_t offset, std::string_view bytes) {
  Result<> written = WriteFullyAt(file_.get(), bytes, offset);
  // What a full disk took of a failed write must not lengthen the file.
  if (!written) std::ignore = Resize(length_);
  if (written) length_ = std::max(length_, offset + bytes.size());
  return written;
}

Result<> LocalCopy::Resize(uint64_t length) {
  if (ftruncate(file_.get(), static_cast<off_t>(length)) != 0) return ErrorFromErrno(errno, "The local copy");
  length_ = length;
  return Ok();
}

// All other access is by offset, so the descriptor's position is still at the start.
Result<> LocalCopy::CopyTo(client::FileWriter& writer) const {
  BOOST_OUTCOME_TRY(const uint64_t count, writer.WriteFrom(*client::ReaderOfDescriptor(file_.get()), length_));
  if (count != length_) return Error{Errc::kEndOfFile};
  return Ok();
}

Result<> LocalCopy::KeepAs(const std::filesystem::path& path) const {
  const std::string nameless = fmt::format("/proc/self/fd/{}", file_.get());
  if (fsync(file_.get()) != 0 || linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) != 0) {
    return ErrorFromErrno(errno, path.native());
  }
  return SyncDirectory(path.parent_path());
}

}  // namespace sengi::fuse
