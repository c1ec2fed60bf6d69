#include "client/hdfs/hdfs_file_system.h"

#include "base/text.h"
#include "client/hdfs/block_map.h"
#include "client/hdfs/conversions.h"
#include "client/hdfs/file_checksum.h"
#include "client/hdfs/hdfs_admin.h"
#include "client/hdfs/hdfs_reader.h"
#include "client/hdfs/hdfs_writer.h"
#include "wire/proto/admin.pb.h"
#include "wire/proto/namespace.pb.h"
#include "wire/proto/writing.pb.h"

namespace sengi::client {
namespace {

// A download joins listed names to a local path, so these would let a server write anywhere.
bool IsPlainName(std::string_view name) {
  return !name.empty() && name != "." && name != ".." &&
         name.find_first_of(std::string_view("/\0", 2)) == std::string_view::npos;
}

}  // namespace

HdfsFileSystem::HdfsFileSystem(Uri root, const std::vector<HostPort>& namenodes, const std::string& user,
                               const Settings& settings, std::string home, std::optional<std::string> working_directory)
    : root_(std::move(root)),
      home_(std::move(home)),
      working_directory_(std::move(working_directory)),
      session_(std::make_shared<Session>(settings, namenodes, user)),
      admin_(MakeHdfsAdmin(session_, namenodes)) {}

const Uri& HdfsFileSystem::Root() const { return root_; }
const std::string& HdfsFileSystem::User() const { return session_->user; }
std::string HdfsFileSystem::HomeDirectory() const { return home_; }
Result<Admin*> HdfsFileSystem::Administer() { return admin_.get(); }

Result<> HdfsFileSystem::CallOn(std::string_view path, std::string* field, std::string_view method,
                                const wire::Message& request, wire::Message& response) {
  *field = path;
  return session_->namenode.CallOnPath(method, request, field, response);
}

Result<> HdfsFileSystem::CallOnPair(std::string_view method, const wire::Message& request, std::string* from,
                                    std::string* to, wire::Message& response) {
  Result<> answer = session_->namenode.Call(method, request, response);
  if (answer || answer.error().code != Errc::kUnresolvedLink) return answer;
  for (std::string* path : {from, to}) {
    wire::GetFileInfoRequestProto parent;
    wire::GetFileInfoResponseProto ignored;
    BOOST_OUTCOME_TRY(CallOn(ParentOf(*path), parent.mutable_src(), "getFileInfo", parent, ignored));
    *path = JoinPath(parent.src(), NameOf(*path));
  }
  return session_->namenode.Call(method, request, response);
}

// Where the home cannot be made, the caller's own call reports what is missing.
Result<std::string> HdfsFileSystem::WorkingDirectory() {
  if (working_directory_) return NormalizePath("/" + *working_directory_);
  const std::scoped_lock lock(mutex_);
  if (has_checked_home_) return home_;
  const Result<FileStatus> home = Stat(home_);
  if (!home && home.error().code == Errc::kNotFound) {
    std::ignore = Mkdirs(home_, {});
  } else if (!home && home.error().code != Errc::kAccessDenied) {
    return home.error();
  }
  has_checked_home_ = true;
  return home_;
}

Result<FileStatus> HdfsFileSystem::Stat(std::string_view path) {
  wire::GetFileInfoRequestProto request;
  wire::GetFileInfoResponseProto response;
  BOOST_OUTCOME_TRY(CallOn(path, request.mutable_src(), "getFileInfo", request, response));
  if (!response.has_fs()) return Error{Errc::kNotFound};
  return StatusFrom(*response.mutable_fs(), std::string(path));
}

Result<FileStatus> HdfsFileSystem::LinkStat(std::string_view path) {
  wire::GetFileLinkInfoRequestProto request;
  wire::GetFileLinkInfoResponseProto response;
  BOOST_OUTCOME_TRY(CallOn(path, request.mutable_src(), "getFileLinkInfo", request, response));
  if (!response.has_fs()) return Error{Errc::kNotFound};
  return StatusFrom(*response.mutable_fs(), std::string(path));
}

Result<ListingPage> HdfsFileSystem::ListPage(std::string_view path, std::string_view start_after, bool with_blocks) {
  wire::GetListingRequestProto request;
  wire::GetListingResponseProto response;
  request.set_startafter(std::string(start_after));
  request.set_needlocation(with_blocks);
  BOOST_OUTCOME_TRY(CallOn(path, request.mutable_src(), "getListing", request, response));
  if (!response.has_dirlist()) return Error{Errc::kNotFound};

  auto& listed = *response.mutable_dirlist()->mutable_partiallisting();
  ListingPage page{.has_more = response.dirlist().remainingentries() > 0,
                   .remaining = response.dirlist().remainingentries()};
  page.entries.reserve(listed.size());
  for (wire::HdfsFileStatusProto& entry : listed) {
    const bool is_the_file_itself = entry.path().empty() && listed.size() == 1 && !page.has_more &&
                                    entry.filetype() != wire::HdfsFileStatusProto::IS_DIR;
    if (!is_the_file_itself && !IsPlainName(entry.path())) {
      return Fail(Errc::kIo, "The NameNode lists the impossible name '{}' in {}", Printable(entry.path()), path);
    }
    page.entries.push_back(StatusFrom(entry, JoinPath(path, entry.path())));
  }
  return page;
}

Result<std::unique_ptr<FileReader>> HdfsFileSystem::Open(std::string_view path, const OpenOptions& options) {
  return OpenHdfsFile(session_, std::string(path), options);
}

Result<std::unique_ptr<FileWriter>> HdfsFileSystem::Create(std::string_view path, const CreateOptions& options) {
  return CreateHdfsFile(session_, path, options);
}

Result<std::unique_ptr<FileWriter>> HdfsFileSystem::Append(std::string_view path, const AppendOptions& options) {
  return AppendToHdfsFile(session_, path, options);
}

Result<> HdfsFileSystem::Mkdirs(std::string_view path, const MkdirOptions& options) {
  const uint16_t mode = options.mode.value_or(0777);
  wire::MkdirsRequestProto request;
  wire::MkdirsResponseProto response;
  request.mutable_masked()->set_perm(options.apply_umask ? mode & ~session_->settings.umask : mode);
  request.mutable_unmasked()->set_perm(options.mode_under_default_acl.value_or(mode));
  request.set_createparent(options.create_parents);
  BOOST_OUTCOME_TRY(CallOn(path, request.mutable_src(), "mkdirs", request, response));
  if (!response.result()) return Fail(Errc::kIo, "The NameNode did not create {}", path);
  return Ok();
}

Result<> HdfsFileSystem::Rename(std::string_view from, std::string_view to, const RenameOptions& options) {
  wire::Rename2RequestProto request;
  wire::Rename2ResponseProto response;
  request.set_src(std::string(from));
  request.set_dst(std::string(to));
  request.set_overwritedest(options.overwrite);
  request.set_movetotrash(options.to_trash);
  return CallOnPair("rename2", request, request.mutable_src(), request.mutable_dst(), response);
}

Result<bool> HdfsFileSystem::Move(std::string_view from, std::string_view to) {
  wire::RenameRequestProto request;
  wire::RenameResponseProto response;
  request.set_src(std::string(from));
  request.set_dst(std::string(to));
  BOOST_OUTCOME_TRY(CallOnPair("rename", request, request.mutable_src(), request.mutable_dst(), response));
  return response.result();
}

Result<bool> HdfsFileSystem::Delete(std::string_view path, bool recursive) {
  wire::DeleteRequestProto request;
  wire::DeleteResponseProto response;
  request.set_recursive(recursive);
  BOOST_OUTCOME_TRY(CallOn(path, request.mutable_src(), "delete", request, response));
  return response.result();
}

Result<> HdfsFileSystem::CreateSymlink(std::string_view target, std::string_view link, bool create_parents) {
  wire::CreateSymlinkRequestProto request;
  wire::CreateSymlinkResponseProto response;
  request.set_target(std::string(target));
  request.mutable_dirperm()->set_perm(0777 & ~session_->settings.umask);
  request.set_createparent(create_parents);
  return CallOn(link, request.mutable_link(), "createSymlink", request, response);
}

Result<bool> HdfsFileSystem::Truncate(std::string_view path, uint64_t length) {
  wire::TruncateRequestProto request;
  wire::TruncateResponseProto response;
  request.set_newlength(length);
  request.set_clientname(session_->client_name);
  BOOST_OUTCOME_TRY(CallOn(path, request.mutable_src(), "truncate", request, response));
  return response.result();
}

Result<> HdfsFileSystem::Concat(std::string_view target, std::span<const std::string> sources) {
  wire::ConcatRequestProto request;
  wire::ConcatResponseProto response;
  request.set_trg(std::string(target));
  request.mutable_srcs()->Add(sources.begin(), sources.end());
  return session_->namenode.Call("concat", request, response);
}

Result<bool> HdfsFileSystem::RecoverLease(std::string_view path) {
  wire::RecoverLeaseRequestProto request;
  wire::RecoverLeaseResponseProto response;
  request.set_clientname(session_->client_name);
  BOOST_OUTCOME_TRY(CallOn(path, request.mutable_src(), "recoverLease", request, response));
  return response.result();
}

Result<bool> HdfsFileSystem::IsFileClosed(std::string_view path) {
  wire::IsFileClosedRequestProto request;
  wire::IsFileClosedResponseProto response;
  BOOST_OUTCOME_TRY(CallOn(path, request.mutable_src(), "isFileClosed", request, response));
  return response.result();
}

Result<std::optional<FileChecksum>> HdfsFileSystem::Checksum(std::string_view path, uint64_t length) {
  BOOST_OUTCOME_TRY(FileChecksum checksum, ChecksumOfHdfsFile(session_, std::string(path), length));
  return std::optional(std::move(checksum));
}

Result<std::vector<BlockLocation>> HdfsFileSystem::BlockLocations(std::string_view path, uint64_t offset,
                                                                  uint64_t length) {
  std::string real_path(path);
  BOOST_OUTCOME_TRY(const wire::LocatedBlocksProto located, LocateBlocks(*session_, real_path, offset, length));
  return LocationsFrom(located);
}

Result<FsStatus> HdfsFileSystem::Status(std::string_view /*path*/) {
  wire::GetFsStatsResponseProto response;
  BOOST_OUTCOME_TRY(session_->namenode.Call("getFsStats", wire::GetFsStatusRequestProto(), response));
  return FsStatus{response.capacity(), response.used(), response.remaining()};
}

Result<ServerDefaults> HdfsFileSystem::Defaults() {
  const std::scoped_lock lock(mutex_);
  if (defaults_) return *defaults_;
  wire::GetServerDefaultsResponseProto response;
  BOOST_OUTCOME_TRY(session_->namenode.Call("getServerDefaults", wire::GetServerDefaultsRequestProto(), response));
  const wire::FsServerDefaultsProto& proto = response.serverdefaults();
  defaults_ = {.block_size = proto.blocksize(),
               .replication = static_cast<uint16_t>(proto.replication()),
               .checksums = {static_cast<ChecksumType>(proto.checksumtype()), proto.bytesperchecksum()},
               .packet_bytes = proto.writepacketsize(),
               .trash_interval_minutes = proto.trashinterval(),
               .encrypts_data_transfer = proto.encryptdatatransfer()};
  return *defaults_;
}

}  // namespace sengi::client
