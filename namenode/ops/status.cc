#include "namenode/ops/operations.h"
#include "namenode/rules/descriptions.h"
#include "namenode/rules/file_status.h"
#include "namenode/rules/paths.h"
#include "namenode/rules/permissions.h"
#include "wire/proto/namespace.pb.h"

namespace sengi::namenode {
namespace {

template <class Response>
Result<> Stat(Txn& txn, std::string_view path, ResolveOptions options, Response& response) {
  BOOST_OUTCOME_TRY(const Node* node, ResolveForStatus(txn, path, options));
  if (node != nullptr) FileStatus::Of(*node).AddTo(response, Response::kFsFieldNumber);
  return Ok();
}

Result<> GetFileInfo(Txn& txn, const wire::GetFileInfoRequestProto& request, wire::GetFileInfoResponseProto& response) {
  return Stat(txn, request.src(), {}, response);
}

Result<> GetFileLinkInfo(Txn& txn, const wire::GetFileLinkInfoRequestProto& request,
                         wire::GetFileLinkInfoResponseProto& response) {
  return Stat(txn, request.src(), {.takes_link = true}, response);
}

Result<> GetLocatedFileInfo(Txn& txn, const wire::GetLocatedFileInfoRequestProto& request,
                            wire::GetLocatedFileInfoResponseProto& response) {
  BOOST_OUTCOME_TRY(const Node* node, ResolveForStatus(txn, request.src()));
  if (node == nullptr) return Ok();
  FileStatus status = FileStatus::Of(*node);
  wire::LocatedBlocksProto locations;
  if (node->inode.IsFile()) {
    BOOST_OUTCOME_TRY(Require(txn.caller, node, request.needblocktoken() ? kRead : 0));
    BOOST_OUTCOME_TRY(DescribeBlocks(txn, node->inode, {}, request.needblocktoken(), locations));
    status.locations = &locations;
  }
  status.AddTo(response, response.kFsFieldNumber);
  return Ok();
}

Result<> GetListing(Txn& txn, const wire::GetListingRequestProto& request, wire::GetListingResponseProto& response) {
  BOOST_OUTCOME_TRY(const Place place, Resolve(txn, request.src()));
  const Node* node = place.Target();
  if (node == nullptr) return Ok();
  const auto limit = static_cast<size_t>(txn.state.settings.listing_limit);
  Cache::Page page{.children = {node}};
  if (node->directory) {
    BOOST_OUTCOME_TRY(Require(txn.caller, node, kRead | kExecute));
    BOOST_OUTCOME_TRY(page, txn.List(*node, request.startafter(), limit));
  }
  wire::DirectoryListingProto& listing = *response.mutable_dirlist();
  wire::LocatedBlocksProto locations;
  size_t listed = 0;
  size_t located_blocks = 0;
  for (const Node* child : page.children) {
    if (located_blocks >= limit) {
      page.has_more = true;
      break;
    }
    FileStatus status = FileStatus::Of(*child);
    if (child != node) status.name = child->inode.name;
    if (request.needlocation() && child->inode.IsFile()) {
      locations.Clear();
      BOOST_OUTCOME_TRY(DescribeBlocks(txn, child->inode, {}, false, locations));
      status.locations = &locations;
      located_blocks += child->inode.blocks.size();
    }
    status.AddTo(listing, listing.kPartialListingFieldNumber);
    ++listed;
  }
  // Past the first page this is an upper bound. Clients only size an array with it, and stop at zero.
  listing.set_remainingentries(page.has_more ? node->directory->child_count - listed : 0);
  return Ok();
}

Result<> GetPreferredBlockSize(Txn& txn, const wire::GetPreferredBlockSizeRequestProto& request,
                               wire::GetPreferredBlockSizeResponseProto& response) {
  BOOST_OUTCOME_TRY(const Place place, Resolve(txn, request.filename(), {.takes_link = true}));
  BOOST_OUTCOME_TRY(const Node* file, ExistingFile(place));
  response.set_bsize(file->inode.block_size);
  return Ok();
}

constexpr Method kMethods[] = {
    {.name = "getFileInfo", .run = Run<GetFileInfo>},
    {.name = "getFileLinkInfo", .run = Run<GetFileLinkInfo>},
    {.name = "getLocatedFileInfo", .run = Run<GetLocatedFileInfo>},
    {.name = "getListing", .run = Run<GetListing>},
    {.name = "getPreferredBlockSize", .run = Run<GetPreferredBlockSize>},
};

}  // namespace

Methods StatusMethods() { return kMethods; }

}  // namespace sengi::namenode
