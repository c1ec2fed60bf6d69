#include "namenode/ops/operations.h"
#include "namenode/rules/paths.h"
#include "namenode/rules/permissions.h"
#include "wire/proto/writing.pb.h"

namespace sengi::namenode {
namespace {

Result<Place> ResolvePlain(Txn& txn, const std::string& path) {
  if (IsReservedPath(path))
    return Fail(Errc::kIo, "Concat operation doesn't support .reserved relative path : {}", path);
  return Resolve(txn, path);
}

Result<const Node*> SourceFor(Txn& txn, const Node& target, const std::string& path) {
  BOOST_OUTCOME_TRY(const Place place, ResolvePlain(txn, path));
  BOOST_OUTCOME_TRY(Require(txn.caller, place.Target(), kRead));
  BOOST_OUTCOME_TRY(RequireUnlink(txn.caller, place.Parent(), place.Target()));
  BOOST_OUTCOME_TRY(const Node* source, ExistingFile(place));
  constexpr Errc kRefused = Errc::kInvalidArgument;
  if (source->parent != target.parent) {
    return Fail(kRefused, "Source file {} is not in the same directory with the target {}", path, PathOf(target));
  }
  if (source == &target) {
    return Fail(kRefused, "concat: the src file {} is the same with the target file {}", path, PathOf(target));
  }
  if (source->inode.writer || source->inode.blocks.empty()) {
    return Fail(kRefused, "concat: source file {} is invalid or empty or underConstruction", path);
  }
  if (source->inode.block_size > target.inode.block_size) {
    return Fail(kRefused,
                "concat: source file {} has preferred block size {} which is greater than the target file's preferred "
                "block size {}",
                path, source->inode.block_size, target.inode.block_size);
  }
  return source;
}

Result<> Concat(Txn& txn, const wire::ConcatRequestProto& request, wire::ConcatResponseProto&) {
  if (request.trg().empty()) return Fail(Errc::kIllegalArgument, "Target file name is empty");
  if (request.srcs().empty()) return Fail(Errc::kIllegalArgument, "No sources given");
  BOOST_OUTCOME_TRY(const Place place, ResolvePlain(txn, request.trg()));
  BOOST_OUTCOME_TRY(Require(txn.caller, place.Target(), kWrite));
  BOOST_OUTCOME_TRY(const Node* target, ExistingFile(place));
  if (target->inode.writer) {
    return Fail(Errc::kInvalidArgument, "concat: target file {} is under construction", request.trg());
  }
  Inode joined = target->inode;
  joined.modified_millis = txn.NowMillis();
  absl::flat_hash_set<const Node*> sources;
  for (const std::string& path : request.srcs()) {
    BOOST_OUTCOME_TRY(const Node* source, SourceFor(txn, *target, path));
    if (!sources.insert(source).second) continue;
    joined.blocks.insert(joined.blocks.end(), source->inode.blocks.begin(), source->inode.blocks.end());
    txn.RemoveKeepingBlocks(*source);
  }
  if (std::ssize(sources) < request.srcs_size()) {
    return Fail(Errc::kInvalidArgument, "concat: at least two of the source files are the same");
  }
  txn.Put(std::move(joined));
  return Ok();
}

constexpr Method kMethods[] = {
    {.name = "concat", .run = Run<Concat>, .change = "concat ", .is_at_most_once = true},
};

}  // namespace

Methods ConcatMethods() { return kMethods; }

}  // namespace sengi::namenode
