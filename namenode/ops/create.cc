#include "namenode/ops/operations.h"
#include "namenode/rules/file_status.h"
#include "namenode/rules/new_inodes.h"
#include "namenode/rules/open_files.h"
#include "namenode/rules/permissions.h"
#include "wire/proto/writing.pb.h"

namespace sengi::namenode {
namespace {

Result<> CheckLayout(const Txn& txn, const wire::CreateRequestProto& request) {
  if (!request.ecpolicyname().empty()) {
    return Fail(Errc::kUnsupported, "Sengi does not support erasure coding: {}", request.ecpolicyname());
  }
  BOOST_OUTCOME_TRY(CheckReplication(txn, request.src(), request.replication()));
  const int64_t least = std::max<int64_t>(1, txn.state.settings.min_block_size);
  if (static_cast<int64_t>(request.blocksize()) < least) {
    return Fail(Errc::kIo,
                "Specified block size is less than configured minimum value "
                "(dfs.namenode.fs-limits.min-block-size): {} < {}",
                static_cast<int64_t>(request.blocksize()), least);
  }
  if (request.blocksize() > BlockMap::kMaxBlockBytes) {
    return Fail(Errc::kIo, "Specified block size is more than the maximum: {} > {}", request.blocksize(),
                BlockMap::kMaxBlockBytes);
  }
  return Ok();
}

Result<> MakeWay(Txn& txn, const wire::CreateRequestProto& request, const Place& place) {
  const Node* old = place.Target();
  if (old == nullptr) {
    if (!request.createparent()) {
      BOOST_OUTCOME_TRY(RequireParent(place));
    }
    if ((request.createflag() & wire::CREATE) != 0) return Ok();
    return Fail(Errc::kNotFound, "Can't overwrite non-existent {}", place.path);
  }
  if (old->directory) return Fail(Errc::kAlreadyExists, "{} already exists as a directory", place.path);
  if ((request.createflag() & wire::OVERWRITE) == 0) {
    BOOST_OUTCOME_TRY(RequireNoWriter(txn, *old, request.clientname(), "CREATE_FILE"));
    return Fail(Errc::kAlreadyExists, "{} for client {} already exists", place.path, txn.caller_ip);
  }
  BOOST_OUTCOME_TRY(Require(txn.caller, old, kWrite));
  txn.Delete(*old);
  return Ok();
}

Result<> Create(Txn& txn, const wire::CreateRequestProto& request, wire::CreateResponseProto& response) {
  BOOST_OUTCOME_TRY(const Place place, Resolve(txn, request.src(), {.creates = true}));
  BOOST_OUTCOME_TRY(RequireCreatable(txn, place));
  BOOST_OUTCOME_TRY(CheckLayout(txn, request));
  BOOST_OUTCOME_TRY(Writer writer, NewWriter(txn, request.clientname()));
  BOOST_OUTCOME_TRY(MakeWay(txn, request, place));
  BOOST_OUTCOME_TRY(Inode file, NewInode(txn, place, InodeKind::kFile, NewMode::Of(request)));
  file.replication = static_cast<uint16_t>(request.replication());
  file.block_size = request.blocksize();
  if (!request.storagepolicy().empty()) {
    BOOST_OUTCOME_TRY(file.storage_policy, StoragePolicyId(request.storagepolicy()));
  }
  file.SetWriter(std::move(writer));
  FileStatus{.inode = file, .replication = ReplicationForWriter(txn, file)}.AddTo(response, response.kFsFieldNumber);
  txn.Put(std::move(file));
  return Ok();
}

constexpr Method kMethods[] = {
    {.name = "create", .run = Run<Create>, .change = "create file", .is_at_most_once = true},
};

}  // namespace

Methods CreateMethods() { return kMethods; }

}  // namespace sengi::namenode
