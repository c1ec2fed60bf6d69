#include "namenode/ops/operations.h"
#include "namenode/rules/new_inodes.h"
#include "wire/proto/namespace.pb.h"

namespace sengi::namenode {
namespace {

constexpr size_t kMaxTargetBytes = 8000;

Result<> CreateSymlink(Txn& txn, const wire::CreateSymlinkRequestProto& request, wire::CreateSymlinkResponseProto&) {
  if (request.target().empty() || request.target().size() > kMaxTargetBytes || IsReservedPath(request.target())) {
    return Fail(Errc::kInvalidPath, "Invalid target name: {}", request.target());
  }
  BOOST_OUTCOME_TRY(const Place place, Resolve(txn, request.link(), {.creates = true, .takes_link = true}));
  if (!request.createparent()) {
    BOOST_OUTCOME_TRY(RequireParent(place));
  }
  if (place.Target() != nullptr) {
    return Fail(Errc::kAlreadyExists, "failed to create link {} because the file exists", place.path);
  }
  BOOST_OUTCOME_TRY(RequireCreatable(txn, place));
  BOOST_OUTCOME_TRY(Inode link, NewInode(txn, place, InodeKind::kSymlink, {.masked = 0777}));
  link.SetExtras({.link_target = request.target()});
  txn.Put(std::move(link));
  return Ok();
}

// The target as it is stored or, for a link in mid-path, the whole path with that link replaced.
Result<> GetLinkTarget(Txn& txn, const wire::GetLinkTargetRequestProto& request,
                       wire::GetLinkTargetResponseProto& response) {
  const Result<Place> place = Resolve(txn, request.path(), {.takes_link = true});
  if (!place && place.error().code == Errc::kUnresolvedLink) {
    response.set_targetpath(place.error().detail);
    return Ok();
  }
  if (!place) return place.error();
  const auto* link = place.value().Target();
  if (link == nullptr) return Fail(Errc::kNotFound, "File does not exist: {}", request.path());
  if (!link->inode.IsSymlink()) return Fail(Errc::kIo, "Path {} is not a symbolic link", request.path());
  response.set_targetpath(link->inode.extras().link_target);
  return Ok();
}

constexpr Method kMethods[] = {
    {.name = "createSymlink", .run = Run<CreateSymlink>, .change = "create symlink ", .is_at_most_once = true},
    {.name = "getLinkTarget", .run = Run<GetLinkTarget>},
};

}  // namespace

Methods SymlinkMethods() { return kMethods; }

}  // namespace sengi::namenode
