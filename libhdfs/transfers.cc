#include <algorithm>
#include <climits>
#include <functional>

#include "client/aligned_buffer.h"
#include "libhdfs/handles.h"

using namespace sengi;
using namespace sengi::libhdfs;

struct hadoopRzOptions {};

struct hadoopRzBuffer {
  client::AlignedBuffer bytes;
  size_t length = 0;
};

namespace {

Result<Stream*> Reading(hdfsFile file) {
  if (hdfsFileIsOpenForRead(file) != 0) return file->stream.get();
  return Error{Errc::kInvalidArgument, "The file is not open for reading"};
}

Result<std::span<char>> SpanOf(const void* buffer, tSize length) {
  BOOST_OUTCOME_TRY(RequireNotNegative(length, "length"));
  BOOST_OUTCOME_TRY(length > 0 ? RequirePresent(buffer) : Ok());
  return std::span(static_cast<char*>(const_cast<void*>(buffer)), length);
}

// Without a position it reads at the file's own.
Result<size_t> Read(hdfsFile file, std::optional<tOffset> position, void* buffer, tSize length) {
  BOOST_OUTCOME_TRY(Stream* const stream, Reading(file));
  BOOST_OUTCOME_TRY(const std::span<char> room, SpanOf(buffer, length));
  BOOST_OUTCOME_TRY(RequireNotNegative(position.value_or(0), "position"));
  std::unique_lock lock(stream->mutex, std::defer_lock);
  if (!position) lock.lock();
  BOOST_OUTCOME_TRY(const size_t count,
                    position ? stream->reader->ReadAt(*position, room) : stream->reader->Read(room));
  stream->bytes_read += count;
  return count;
}

template <class Body>
auto WithReader(hdfsFile file, const Body& body) -> std::invoke_result_t<Body, client::FileReader&> {
  BOOST_OUTCOME_TRY(Stream* const stream, Reading(file));
  const std::scoped_lock lock(stream->mutex);
  return body(*stream->reader);
}

template <class Body>
Result<> WithWriter(hdfsFile file, const Body& body) {
  if (hdfsFileIsOpenForWrite(file) == 0) return Error{Errc::kInvalidArgument, "The file is not open for writing"};
  const std::scoped_lock lock(file->stream->mutex);
  return std::invoke(body, *file->stream->writer);
}

Result<uint64_t> BytesLeft(client::FileReader& reader) {
  return std::min<uint64_t>(reader.Length() - std::min(reader.Position(), reader.Length()), INT_MAX);
}

}  // namespace

tSize hdfsRead(hdfsFS /*fs*/, hdfsFile file, void* buffer, tSize length) {
  return Guard<tSize>([&] { return Read(file, std::nullopt, buffer, length); });
}

tSize hdfsPread(hdfsFS /*fs*/, hdfsFile file, tOffset position, void* buffer, tSize length) {
  return Guard<tSize>([&] { return Read(file, position, buffer, length); });
}

int hdfsPreadFully(hdfsFS /*fs*/, hdfsFile file, tOffset position, void* buffer, tSize length) {
  return Guard([&]() -> Result<> {
    BOOST_OUTCOME_TRY(const size_t count, Read(file, position, buffer, length));
    if (std::cmp_less(count, length)) return Error{Errc::kEndOfFile, "End of file reached before reading fully."};
    return Ok();
  });
}

int hdfsSeek(hdfsFS /*fs*/, hdfsFile file, tOffset position) {
  return Guard([&]() -> Result<> {
    BOOST_OUTCOME_TRY(RequireNotNegative(position, "position"));
    return WithReader(file, [&](client::FileReader& reader) { return reader.Seek(position); });
  });
}

tOffset hdfsTell(hdfsFS /*fs*/, hdfsFile file) {
  return Guard<tOffset>([&]() -> Result<uint64_t> {
    BOOST_OUTCOME_TRY(RequirePresent(file));
    Stream& stream = *file->stream;
    const std::scoped_lock lock(stream.mutex);
    return stream.reader ? stream.reader->Position() : stream.writer->Position();
  });
}

int hdfsAvailable(hdfsFS /*fs*/, hdfsFile file) {
  return Guard([&] { return WithReader(file, BytesLeft); });
}

// A step back ends the transfer from the DataNode, and the next one begins only with a read.
int hdfsUnbufferFile(hdfsFile file) {
  return Guard([&] {
    return WithReader(file, [](client::FileReader& reader) -> Result<> {
      const uint64_t position = reader.Position();
      BOOST_OUTCOME_TRY(reader.Seek(0));
      return reader.Seek(position);
    });
  });
}

hadoopRzOptions* hadoopRzOptionsAlloc() { return new (std::nothrow) hadoopRzOptions; }
void hadoopRzOptionsFree(hadoopRzOptions* options) { delete options; }

int hadoopRzOptionsSetSkipChecksum(hadoopRzOptions* options, int /*skip*/) {
  return Guard([&] { return RequirePresent(options); });
}

int hadoopRzOptionsSetByteBufferPool(hadoopRzOptions* options, const char* /*class_name*/) {
  return Guard([&] { return RequirePresent(options); });
}

hadoopRzBuffer* hadoopReadZero(hdfsFile file, hadoopRzOptions* /*options*/, int32_t most_bytes) {
  return Guard<hadoopRzBuffer*>([&]() -> Result<hadoopRzBuffer*> {
    BOOST_OUTCOME_TRY(RequireNotNegative(most_bytes, "length"));
    BOOST_OUTCOME_TRY(const uint64_t left, WithReader(file, BytesLeft));
    const auto size = static_cast<tSize>(std::min<uint64_t>(left, most_bytes));
    auto buffer = std::make_unique<hadoopRzBuffer>();
    if (left > 0) buffer->bytes = client::AlignedBuffer(size);
    BOOST_OUTCOME_TRY(buffer->length, Read(file, std::nullopt, buffer->bytes.data(), size));
    return buffer.release();
  });
}

int32_t hadoopRzBufferLength(const hadoopRzBuffer* buffer) { return static_cast<int32_t>(buffer->length); }
const void* hadoopRzBufferGet(const hadoopRzBuffer* buffer) { return buffer->bytes.data(); }
void hadoopRzBufferFree(hdfsFile /*file*/, hadoopRzBuffer* buffer) { delete buffer; }

int hdfsFileGetReadStatistics(hdfsFile file, hdfsReadStatistics** statistics) {
  return Guard([&]() -> Result<> {
    BOOST_OUTCOME_TRY(RequirePresent(statistics));
    BOOST_OUTCOME_TRY(const Stream* const stream, Reading(file));
    *statistics = new hdfsReadStatistics{.totalBytesRead = stream->bytes_read};
    return Ok();
  });
}

int64_t hdfsReadStatisticsGetRemoteBytesRead(const hdfsReadStatistics* statistics) {
  return static_cast<int64_t>(statistics->totalBytesRead - statistics->totalLocalBytesRead);
}

int hdfsFileClearReadStatistics(hdfsFile file) {
  auto* const stream = Guard<Stream*>([&] { return Reading(file); });
  if (stream == nullptr) return errno;
  stream->bytes_read = 0;
  return 0;
}

void hdfsFileFreeReadStatistics(hdfsReadStatistics* statistics) { delete statistics; }

int hdfsGetHedgedReadMetrics(hdfsFS fs, hdfsHedgedReadMetrics** metrics) {
  return Guard([&]() -> Result<> {
    BOOST_OUTCOME_TRY(RequirePresent(fs, metrics));
    *metrics = new hdfsHedgedReadMetrics{};
    return Ok();
  });
}

void hdfsFreeHedgedReadMetrics(hdfsHedgedReadMetrics* metrics) { delete metrics; }

tSize hdfsWrite(hdfsFS /*fs*/, hdfsFile file, const void* buffer, tSize length) {
  return Guard<tSize>([&]() -> Result<tSize> {
    BOOST_OUTCOME_TRY(const std::span<char> bytes, SpanOf(buffer, length));
    BOOST_OUTCOME_TRY(WithWriter(file, [&](auto& writer) { return writer.Write({bytes.data(), bytes.size()}); }));
    return length;
  });
}

// Programs call this after every record, because in Apache's library it costs nothing.
int hdfsFlush(hdfsFS fs, hdfsFile file) { return hdfsWrite(fs, file, nullptr, 0); }

int hdfsHFlush(hdfsFS /*fs*/, hdfsFile file) {
  return Guard([&] { return WithWriter(file, &client::FileWriter::Flush); });
}

int hdfsHSync(hdfsFS /*fs*/, hdfsFile file) {
  return Guard([&] { return WithWriter(file, &client::FileWriter::Sync); });
}
