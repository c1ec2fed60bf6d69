#include "namenode/store/commit_mark.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/checksum.h"
#include "base/endian.h"
#include "base/file.h"

namespace sengi::namenode {
namespace {

constexpr int kCheckBits = 16;

// As it lies in the file: the sequence in six big-endian bytes, then two bytes of its CRC.
uint64_t WordFor(uint64_t sequence) {
  std::string bytes;
  AppendBigEndian(bytes, sequence);
  const auto check = static_cast<uint16_t>(Crc(ChecksumType::kCrc32c, bytes));
  return boost::endian::native_to_big(sequence << kCheckBits | check);
}

}  // namespace

Result<> CommitMark::Create(const std::filesystem::path& file) {
  const uint64_t word = WordFor(0);
  return ReplaceFileDurably(file, {reinterpret_cast<const char*>(&word), sizeof(word)});
}

Result<CommitMark> CommitMark::Open(const std::filesystem::path& file) {
  BOOST_OUTCOME_TRY(const Descriptor opened, OpenFile(file, O_RDWR));
  const Error damaged = Fail(Errc::kCorrupt, "{} is damaged", file.native());
  if (::lseek(opened.get(), 0, SEEK_END) != sizeof(uint64_t)) return damaged;
  void* mapped = ::mmap(nullptr, sizeof(uint64_t), PROT_READ | PROT_WRITE, MAP_SHARED, opened.get(), 0);
  if (mapped == MAP_FAILED) return ErrorFromErrno(errno, file.native());
  CommitMark mark({static_cast<uint64_t*>(mapped), [](uint64_t* word) { ::munmap(word, sizeof(*word)); }});
  if (*mark.word_ != WordFor(mark.Get())) return damaged;
  return mark;
}

uint64_t CommitMark::Get() const { return boost::endian::big_to_native(std::atomic_ref(*word_).load()) >> kCheckBits; }

void CommitMark::Set(uint64_t sequence) { std::atomic_ref(*word_).store(WordFor(sequence)); }

}  // namespace sengi::namenode
