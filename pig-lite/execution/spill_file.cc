#include "pig-lite/execution/spill_file.h"

#include <fcntl.h>

#include "pig-lite/data/memory_limit.h"

namespace sengi::pig {
namespace {

Error CannotSpill(const Error& cause) {
  return Fail(cause.code, "Cannot spill to {} (sengi.pig.spill.dir): {}", SpillFolder().native(), cause.Message());
}

}  // namespace

Result<Extent> SpillFile::Append(std::string_view bytes) {
  if (const std::lock_guard lock(mutex_); !file_) {
    Result<Descriptor> opened = OpenFile(SpillFolder(), O_TMPFILE | O_RDWR);
    if (!opened) return CannotSpill(opened.error());
    file_ = std::move(opened).value();
  }
  const Extent extent{size_bytes_.fetch_add(bytes.size()), bytes.size()};
  total_bytes_ += bytes.size();
  if (const Result<> written = WriteFullyAt(file_.get(), bytes, extent.offset); !written)
    return CannotSpill(written.error());
  return extent;
}

Result<> SpillFile::Read(const Extent& extent, ByteBuffer& out) const {
  char* room = out.Reserve(extent.size_bytes);
  BOOST_OUTCOME_TRY(const size_t count, ReadFullyAt(file_.get(), {room, extent.size_bytes}, extent.offset));
  if (count != extent.size_bytes) return CannotSpill({Errc::kEndOfFile});
  out.Commit(room + count);
  return Ok();
}

}  // namespace sengi::pig
