#include <algorithm>
#include <bit>
#include <thread>

#include "base/clock.h"
#include "client/aligned_buffer.h"
#include "client/attribute_text.h"
#include "server/log.h"
#include "web/http/url.h"
#include "web/webhdfs/operation.h"

namespace sengi::web {
namespace {

// Read before the status is sent, so that a file that cannot be read at all gets a proper error.
constexpr size_t kFirstPieceBytes = size_t{64} << 10;
constexpr size_t kPieceBytes = size_t{256} << 10;
// A client that has aborted an upload can be back before this server has seen that and closed the file.
constexpr std::chrono::milliseconds kLongestWaitForWriter{1000};
constexpr std::chrono::milliseconds kPauseForWriter{10};
constexpr uint16_t kDefaultFileMode = 0644;

class FileUpload final : public Upload {
 public:
  FileUpload(const Call& call, std::unique_ptr<client::FileWriter> writer, Response success)
      : file_system_(call.shared_fs), path_(call.path), writer_(std::move(writer)), success_(std::move(success)) {}

  // As with Apache, an aborted upload keeps what arrived. No lease may stay behind, whatever went wrong.
  ~FileUpload() override {
    if (writer_->Close()) return;
    const std::string by_id = fmt::format("/.reserved/.inodes/{}", writer_->FileId());
    writer_.reset();
    const Result<bool> recovered = file_system_->RecoverLease(by_id);
    if (recovered || recovered.error().code == Errc::kNotFound) return;
    server::LogWarning("{} stays open after a failed upload: {}", path_, recovered.error().Message());
  }

  std::optional<Response> Write(std::string_view bytes) override {
    const Result<> written = writer_->Write(bytes);
    return written ? std::nullopt : std::optional(ErrorResponse(written.error()));
  }

  Response Finish() override {
    const Result<> closed = writer_->Close();
    return closed ? std::move(success_) : ErrorResponse(closed.error());
  }

 private:
  std::shared_ptr<client::FileSystem> file_system_;
  std::string path_;
  std::unique_ptr<client::FileWriter> writer_;
  Response success_;
};

struct Download {
  std::unique_ptr<client::FileReader> reader;
  uint64_t bytes_left = 0;
  client::AlignedBuffer buffer;

  Result<std::string_view> Fill(std::span<char> room) {
    room = room.first(std::min<uint64_t>(room.size(), bytes_left));
    if (room.empty()) return std::string_view();
    BOOST_OUTCOME_TRY(const size_t count, reader->Read(room));
    if (count < room.size()) return Error{Errc::kEndOfFile, "The file shrank while it was being read"};
    bytes_left -= count;
    return std::string_view(room.data(), count);
  }
};

Result<> Nothing(const Call&) { return Ok(); }

Result<client::FileStatus> Existing(const Call& call) {
  return OrMissing(call.fs.Stat(call.path), "File {} not found.", call.path);
}

Result<> RequireExisting(const Call& call) {
  BOOST_OUTCOME_TRY(Existing(call));
  return Ok();
}

Result<> RequireReadableRange(const Call& call) {
  BOOST_OUTCOME_TRY(const client::FileStatus status, Existing(call));
  const uint64_t offset = call.parameters.Number("offset").value_or(0);
  if (status.IsFile() && (offset <= status.length || status.length == 0)) return Ok();
  // The status lags behind a file that is being written.
  BOOST_OUTCOME_TRY(const auto reader, call.fs.Open(call.path));
  if (offset <= reader->Length()) return Ok();
  return Fail(Errc::kIo, "Offset={} out of the range [0, {}); OPEN, path={}", offset, reader->Length(), call.path);
}

Result<Response> Open(const Call& call) {
  const auto download = std::make_shared<Download>();
  BOOST_OUTCOME_TRY(download->reader, call.fs.Open(call.path));
  const uint64_t offset = call.parameters.Number("offset").value_or(0);
  BOOST_OUTCOME_TRY(download->reader->Seek(offset));
  download->bytes_left =
      std::min<uint64_t>(download->reader->Length() - offset, call.parameters.Number("length").value_or(INT64_MAX));

  Response response{.content_type = "application/octet-stream",
                    .body = std::string(std::min<uint64_t>(download->bytes_left, kFirstPieceBytes), '\0'),
                    .headers = fmt::format("Content-Disposition: attachment; filename*=UTF-8''{}\r\n",
                                           EncodePath(client::NameOf(call.path)))};
  BOOST_OUTCOME_TRY(download->Fill(response.body));
  if (download->bytes_left == 0) return response;
  download->buffer = client::AlignedBuffer(std::min<uint64_t>(download->bytes_left, kPieceBytes));
  response.rest_bytes = download->bytes_left;
  response.rest = [download] { return download->Fill(download->buffer.span()); };
  return response;
}

Result<Response> Create(const Call& call) {
  const Parameters& parameters = call.parameters;
  const client::CreateOptions options{
      .overwrite = parameters.Flag("overwrite") || parameters.Lists("createflag", "overwrite"),
      .create_parents = parameters.Flag("createparent", true),
      .mode = parameters.Mode("permission").value_or(kDefaultFileMode),
      .apply_umask = false,
      .mode_under_default_acl = parameters.Mode("unmaskedpermission"),
      .replication = static_cast<uint16_t>(parameters.Number("replication").value_or(0)),
      .block_size = static_cast<uint64_t>(parameters.Number("blocksize").value_or(0))};
  auto writer = call.fs.Create(call.path, options);
  if (!writer && writer.error().detail.starts_with("Invalid path name Invalid file name")) {
    return Fail(Errc::kInvalidPath, "Invalid path name {}", call.path);
  }
  if (!writer) return writer.error();
  Response created{
      .status = HttpStatus::kCreated,
      .headers = fmt::format("Location: hdfs://{}{}\r\n", call.fs.Root().authority, EncodePath(call.path))};
  return Response{.upload = std::make_shared<FileUpload>(call, std::move(writer).value(), std::move(created))};
}

Result<Response> Append(const Call& call) {
  const Instant deadline = SystemClock().Now() + kLongestWaitForWriter;
  for (;; std::this_thread::sleep_for(kPauseForWriter)) {
    auto writer = call.fs.Append(call.path);
    if (writer) return Response{.upload = std::make_shared<FileUpload>(call, std::move(writer).value(), Response())};
    if (writer.error().code != Errc::kAlreadyBeingCreated || SystemClock().Now() > deadline) return writer.error();
  }
}

Result<Response> Checksum(const Call& call) {
  BOOST_OUTCOME_TRY(const auto checksum, call.fs.Checksum(call.path));
  // Apache shows the whole buffer that holds the checksum, whose size is a power of two.
  std::string buffer = checksum.value().bytes;
  buffer.resize(std::bit_ceil(buffer.size()));
  return JsonResponse("FileChecksum", Json::Object({{"algorithm", checksum.value().algorithm},
                                                    {"bytes", client::FormatHex(buffer)},
                                                    {"length", checksum.value().bytes.size()}}));
}

constexpr Operation kOperations[] = {
    {.method = "GET", .name = "OPEN", .run = Open, .prepare = RequireReadableRange},
    {.method = "PUT", .name = "CREATE", .run = Create, .prepare = Nothing},
    {.method = "POST", .name = "APPEND", .run = Append, .prepare = RequireExisting},
    {.method = "GET", .name = "GETFILECHECKSUM", .run = Checksum, .prepare = RequireExisting},
};

}  // namespace

Operations DataOperations() { return kOperations; }

}  // namespace sengi::web
