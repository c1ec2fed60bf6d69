#include "client/local/local_streams.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "client/aligned_buffer.h"
#include "client/buffered_writer.h"

namespace sengi::client {
namespace {

// Small enough to stay in the processor's cache between the copy in and the copy out.
constexpr size_t kWriteBufferBytes = size_t{256} << 10;

struct stat StatusOf(int descriptor) {
  struct stat status{};
  fstat(descriptor, &status);
  return status;
}

class LocalReader final : public FileReader {
 public:
  LocalReader(int descriptor, Descriptor owned, const struct stat& status)
      : descriptor_(descriptor), owned_(std::move(owned)), length_(S_ISREG(status.st_mode) ? status.st_size : 0) {}

  [[nodiscard]] uint64_t Length() const override { return length_; }
  [[nodiscard]] uint64_t Position() const override { return position_; }

  Result<size_t> Read(std::span<char> buffer) override {
    BOOST_OUTCOME_TRY(const size_t count, ReadFully(descriptor_, buffer));
    position_ += count;
    return count;
  }

  Result<size_t> ReadAt(uint64_t offset, std::span<char> buffer) override {
    return ReadFullyAt(descriptor_, buffer, offset);
  }

  Result<> Seek(uint64_t offset) override {
    if (offset == position_) return Ok();
    if (offset > length_) return Error{Errc::kEndOfFile, "Cannot seek after EOF"};
    if (lseek(descriptor_, static_cast<off_t>(offset), SEEK_SET) < 0) return ErrorFromErrno(errno);
    position_ = offset;
    return Ok();
  }

 private:
  int descriptor_;
  Descriptor owned_;
  uint64_t length_;
  uint64_t position_ = 0;
};

class LocalWriter final : public BufferedWriter {
 public:
  LocalWriter(Descriptor file, std::string path, const struct stat& status)
      : BufferedWriter(status.st_size), file_(std::move(file)), path_(std::move(path)), file_id_(status.st_ino) {}

  [[nodiscard]] uint64_t FileId() const override { return file_id_; }

 private:
  Result<std::span<char>> Room() override {
    if (filled_ == kWriteBufferBytes) {
      BOOST_OUTCOME_TRY(Push(false));
    }
    return buffer_.span().subspan(filled_);
  }

  void Fill(size_t bytes) override { filled_ += bytes; }

  Result<> Push(bool to_disk) override {
    const Result<> written = WriteFully(file_.get(), {buffer_.data(), std::exchange(filled_, 0)});
    if (!written) return Fail(written.error().code, "{}: {}", path_, written.error().Message());
    // EINVAL is the answer of a pipe or a device, which has nothing to sync.
    if (to_disk && fdatasync(file_.get()) != 0 && errno != EINVAL) return ErrorFromErrno(errno, path_);
    return Ok();
  }

  // A network file system reports a failed write only here.
  Result<> Finish() override {
    BOOST_OUTCOME_TRY(Push(false));
    if (close(file_.Release()) != 0) return ErrorFromErrno(errno, path_);
    return Ok();
  }

  void Release() override {
    file_ = {};
    buffer_ = {};
  }

  Descriptor file_;
  std::string path_;
  uint64_t file_id_;
  AlignedBuffer buffer_{kWriteBufferBytes};
  size_t filled_ = 0;
};

}  // namespace

std::unique_ptr<FileReader> ReaderOfDescriptor(int descriptor) {
  return std::make_unique<LocalReader>(descriptor, Descriptor(), StatusOf(descriptor));
}

Result<std::unique_ptr<FileReader>> ReaderOfLocalFile(Descriptor file, const std::string& path) {
  const int descriptor = file.get();
  const struct stat status = StatusOf(descriptor);
  if (S_ISDIR(status.st_mode)) return ErrorFromErrno(EISDIR, path);
  return std::make_unique<LocalReader>(descriptor, std::move(file), status);
}

std::unique_ptr<FileWriter> WriterOfLocalFile(Descriptor file, std::string path) {
  const struct stat status = StatusOf(file.get());
  return std::make_unique<LocalWriter>(std::move(file), std::move(path), status);
}

}  // namespace sengi::client
