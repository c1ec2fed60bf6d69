#include "namenode/ops/operations.h"
#include "namenode/rules/new_inodes.h"
#include "wire/proto/namespace.pb.h"

namespace sengi::namenode {
namespace {

Result<> Mkdirs(Txn& txn, const wire::MkdirsRequestProto& request, wire::MkdirsResponseProto& response) {
  BOOST_OUTCOME_TRY(const Place place, Resolve(txn, request.src(), {.creates = true}));
  response.set_result(true);
  if (const Node* existing = place.Target()) {
    return existing->directory ? Ok() : Fail(Errc::kAlreadyExists, "Path is not a directory: {}", request.src());
  }
  BOOST_OUTCOME_TRY(RequireCreatable(txn, place));
  if (!request.createparent()) {
    BOOST_OUTCOME_TRY(RequireParent(place));
  }
  const NewMode mode = NewMode::Of(request);
  BOOST_OUTCOME_TRY(Inode directory, NewInode(txn, place, InodeKind::kDirectory, mode, mode));
  txn.Put(std::move(directory));
  return Ok();
}

constexpr Method kMethods[] = {
    {.name = "mkdirs", .run = Run<Mkdirs>, .change = "create directory "},
};

}  // namespace

Methods MkdirsMethods() { return kMethods; }

}  // namespace sengi::namenode
