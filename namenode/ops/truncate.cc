#include "namenode/ops/operations.h"
#include "namenode/rules/open_files.h"
#include "namenode/rules/permissions.h"
#include "wire/proto/writing.pb.h"

namespace sengi::namenode {
namespace {

// The length that the file will have when the truncation under way has ended.
std::optional<uint64_t> PendingLength(const Inode& file) {
  if (!file.writer || !file.writer->truncate_to) return std::nullopt;
  return file.Length() - file.blocks.back().length + *file.writer->truncate_to;
}

// False means that a block had to be cut, as in Apache. The call is held meanwhile, so the file is closed by then.
Result<> Truncate(Txn& txn, const wire::TruncateRequestProto& request, wire::TruncateResponseProto& response) {
  const uint64_t length = request.newlength();
  if (static_cast<int64_t>(length) < 0) {
    return Fail(Errc::kInvalidArgument, "Cannot truncate to a negative file size: {}.", static_cast<int64_t>(length));
  }
  BOOST_OUTCOME_TRY(const Place place, Resolve(txn, request.src()));
  BOOST_OUTCOME_TRY(Require(txn.caller, place.Target(), kWrite));
  BOOST_OUTCOME_TRY(const Node* node, ExistingFile(place));
  response.set_result(false);
  if (PendingLength(node->inode) == length) {
    txn.progress.has_begun = true;
    return txn.CanWait() ? txn.WaitFor(node->inode.id) : Ok();
  }
  if (txn.progress.has_begun) return Ok();
  BOOST_OUTCOME_TRY(RequireNoWriter(txn, *node, request.clientname(), "TRUNCATE_FILE"));

  Inode file = node->inode;
  uint64_t kept = file.Length();
  if (length > kept) {
    return Fail(Errc::kInvalidArgument, "Cannot truncate to a larger file size. Current size: {}, truncate size: {}.",
                kept, length);
  }
  response.set_result(true);
  if (length == kept) return Ok();
  for (; !file.blocks.empty() && kept - file.blocks.back().length >= length; file.blocks.pop_back()) {
    kept -= file.blocks.back().length;
  }
  file.modified_millis = txn.NowMillis();
  if (kept == length) {
    txn.Put(std::move(file));
    return Ok();
  }
  Writer cutter{.truncate_to = file.blocks.back().length - (kept - length)};
  BOOST_OUTCOME_TRY(ReopenLastBlock(txn, *node, file.blocks.back(), cutter));
  file.SetWriter(std::move(cutter));
  txn.Put(std::move(file));
  txn.progress.has_begun = true;
  return txn.WaitFor(node->inode.id);
}

constexpr Method kMethods[] = {
    {.name = "truncate", .run = Run<Truncate>, .change = "truncate for "},
};

}  // namespace

Methods TruncateMethods() { return kMethods; }

}  // namespace sengi::namenode
