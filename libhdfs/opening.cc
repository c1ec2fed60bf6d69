#include "libhdfs/handles.h"

using namespace sengi;
using namespace sengi::libhdfs;

struct hdfsStreamBuilder {
  hdfsFS fs;
  std::string path;
  int flags;
  int16_t replication = 0;
  int64_t block_size = 0;
};

struct hdfsOpenFileBuilder {
  hdfsStreamBuilder stream;
  std::optional<std::string> unknown_mandatory_key;
};

struct hdfsOpenFileFuture {
  Result<std::shared_ptr<Stream>> stream;
};

namespace {

Result<std::unique_ptr<client::FileWriter>> OpenWriter(const hdfsStreamBuilder& wish, const client::Location& file) {
  if ((wish.flags & O_APPEND) != 0) return file.file_system->Append(file.path);
  BOOST_OUTCOME_TRY(RequireNotNegative(wish.replication, "replication"));
  BOOST_OUTCOME_TRY(RequireNotNegative(wish.block_size, "block size"));
  const bool is_exclusive = (wish.flags & (O_CREAT | O_EXCL)) == (O_CREAT | O_EXCL);
  return file.file_system->Create(file.path, {.overwrite = !is_exclusive,
                                              .replication = static_cast<uint16_t>(wish.replication),
                                              .block_size = static_cast<uint64_t>(wish.block_size)});
}

Result<std::shared_ptr<Stream>> OpenStream(const hdfsStreamBuilder& wish) {
  BOOST_OUTCOME_TRY(const client::Location file, Locate(wish.fs, wish.path.c_str()));
  auto stream = std::make_shared<Stream>();
  if ((wish.flags & O_ACCMODE) == O_RDONLY) {
    BOOST_OUTCOME_TRY(stream->reader, file.file_system->Open(file.path));
    return stream;
  }
  if ((wish.flags & O_ACCMODE) != O_WRONLY) {
    return Error{Errc::kUnsupported, "A file cannot be open for both reading and writing"};
  }
  BOOST_OUTCOME_TRY(stream->writer, OpenWriter(wish, file));
  const std::scoped_lock lock(wish.fs->mutex);
  auto& written = wish.fs->written_streams;
  if (written.size() == written.capacity()) std::erase_if(written, [](const auto& each) { return each.expired(); });
  written.push_back(stream);
  return stream;
}

Result<hdfsFile> HandleFor(const Result<std::shared_ptr<Stream>>& stream) {
  if (!stream) return stream.error();
  return new hdfsFile_internal{stream.value()};
}

Result<> RequireWriting(const hdfsStreamBuilder* builder) {
  BOOST_OUTCOME_TRY(RequirePresent(builder));
  if ((builder->flags & O_ACCMODE) == O_WRONLY) return Ok();
  return Error{Errc::kInvalidArgument, "This setting is only for a file that is written"};
}

}  // namespace

hdfsFile hdfsOpenFile(hdfsFS fs, const char* path, int flags, int /*buffer_size*/, short replication,
                      tSize block_size) {
  return Guard<hdfsFile>([&]() -> Result<hdfsFile> {
    BOOST_OUTCOME_TRY(RequirePresent(path));
    return HandleFor(OpenStream({fs, path, flags, replication, block_size}));
  });
}

// pyarrow may have disconnected by now, so `fs` is not touched here or in any other call on a file.
int hdfsCloseFile(hdfsFS /*fs*/, hdfsFile file) {
  return Guard([&]() -> Result<> {
    BOOST_OUTCOME_TRY(RequirePresent(file));
    const std::unique_ptr<hdfsFile_internal> owner(file);
    const std::scoped_lock lock(file->stream->mutex);
    return file->stream->writer ? file->stream->writer->Close() : Ok();
  });
}

int hdfsFileIsOpenForRead(hdfsFile file) { return file != nullptr && file->stream->reader ? 1 : 0; }
int hdfsFileIsOpenForWrite(hdfsFile file) { return file != nullptr && file->stream->writer ? 1 : 0; }

hdfsStreamBuilder* hdfsStreamBuilderAlloc(hdfsFS fs, const char* path, int flags) {
  return Guard<hdfsStreamBuilder*>([&]() -> Result<hdfsStreamBuilder*> {
    BOOST_OUTCOME_TRY(RequirePresent(fs, path));
    return new hdfsStreamBuilder{fs, path, flags};
  });
}

void hdfsStreamBuilderFree(hdfsStreamBuilder* builder) { delete builder; }

int hdfsStreamBuilderSetBufferSize(hdfsStreamBuilder* builder, int32_t /*buffer_size*/) {
  return Guard([&] { return RequirePresent(builder); });
}

int hdfsStreamBuilderSetReplication(hdfsStreamBuilder* builder, int16_t replication) {
  const int status = Guard([&] { return RequireWriting(builder); });
  if (status == 0) builder->replication = replication;
  return status;
}

int hdfsStreamBuilderSetDefaultBlockSize(hdfsStreamBuilder* builder, int64_t block_size) {
  const int status = Guard([&] { return RequireWriting(builder); });
  if (status == 0) builder->block_size = block_size;
  return status;
}

hdfsFile hdfsStreamBuilderBuild(hdfsStreamBuilder* builder) {
  return Guard<hdfsFile>([&]() -> Result<hdfsFile> {
    BOOST_OUTCOME_TRY(RequirePresent(builder));
    return HandleFor(OpenStream(*std::unique_ptr<hdfsStreamBuilder>(builder)));
  });
}

hdfsOpenFileBuilder* hdfsOpenFileBuilderAlloc(hdfsFS fs, const char* path) {
  return Guard<hdfsOpenFileBuilder*>([&]() -> Result<hdfsOpenFileBuilder*> {
    BOOST_OUTCOME_TRY(RequirePresent(fs, path));
    return new hdfsOpenFileBuilder{{fs, path, O_RDONLY}};
  });
}

hdfsOpenFileBuilder* hdfsOpenFileBuilderOpt(hdfsOpenFileBuilder* builder, const char* key, const char* value) {
  return Guard([&] { return RequirePresent(builder, key, value); }) == 0 ? builder : nullptr;
}

hdfsOpenFileBuilder* hdfsOpenFileBuilderMust(hdfsOpenFileBuilder* builder, const char* key, const char* value) {
  if (hdfsOpenFileBuilderOpt(builder, key, value) == nullptr) return nullptr;
  if (!std::string_view(key).starts_with("fs.option.openfile.")) builder->unknown_mandatory_key = key;
  return builder;
}

void hdfsOpenFileBuilderFree(hdfsOpenFileBuilder* builder) { delete builder; }

hdfsOpenFileFuture* hdfsOpenFileBuilderBuild(hdfsOpenFileBuilder* builder) {
  return Guard<hdfsOpenFileFuture*>([&]() -> Result<hdfsOpenFileFuture*> {
    BOOST_OUTCOME_TRY(RequirePresent(builder));
    const std::unique_ptr<hdfsOpenFileBuilder> owner(builder);
    if (const auto& key = builder->unknown_mandatory_key) {
      return Fail(Errc::kIllegalArgument, "Unknown mandatory key for {} \"{}\"", builder->stream.path, *key);
    }
    return new hdfsOpenFileFuture{OpenStream(builder->stream)};
  });
}

hdfsFile hdfsOpenFileFutureGet(hdfsOpenFileFuture* future) {
  return Guard<hdfsFile>([&]() -> Result<hdfsFile> {
    BOOST_OUTCOME_TRY(RequirePresent(future));
    return HandleFor(future->stream);
  });
}

hdfsFile hdfsOpenFileFutureGetWithTimeout(hdfsOpenFileFuture* future, int64_t /*timeout*/,
                                          javaConcurrentTimeUnit /*unit*/) {
  return hdfsOpenFileFutureGet(future);
}

int hdfsOpenFileFutureCancel(hdfsOpenFileFuture* /*future*/, int /*may_interrupt*/) { return -1; }
void hdfsOpenFileFutureFree(hdfsOpenFileFuture* future) { delete future; }
