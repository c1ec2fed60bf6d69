#include "namenode/ops/operations.h"
#include "namenode/rules/descriptions.h"
#include "namenode/rules/paths.h"
#include "namenode/rules/permissions.h"
#include "wire/proto/namespace.pb.h"

namespace sengi::namenode {
namespace {

template <class Response>
Result<const Node*> Stat(Txn& txn, std::string_view path, ResolveOptions options, Response& response) {
  BOOST_OUTCOME_TRY(const Node* node, ResolveForStatus(txn, path, options));
  if (node != nullptr) DescribeInode(node->inode, node->directory.get(), *response.mutable_fs());
  return node;
}

Result<> GetFileInfo(Txn& txn, const wire::GetFileInfoRequestProto& request, wire::GetFileInfoResponseProto& response) {
  BOOST_OUTCOME_TRY(Stat(txn, request.src(), {}, response));
  return Ok();
}

Result<> GetFileLinkInfo(Txn& txn, const wire::GetFileLinkInfoRequestProto& request,
                         wire::GetFileLinkInfoResponseProto& response) {
  BOOST_OUTCOME_TRY(Stat(txn, request.src(), {.takes_link = true}, response));
  return Ok();
}

Result<> GetLocatedFileInfo(Txn& txn, const wire::GetLocatedFileInfoRequestProto& request,
                            wire::GetLocatedFileInfoResponseProto& response) {
  BOOST_OUTCOME_TRY(const Node* node, Stat(txn, request.src(), {}, response));
  if (node == nullptr || !node->inode.IsFile()) return Ok();
  if (request.needblocktoken()) {
    BOOST_OUTCOME_TRY(Require(txn.caller, node, kRead));
  }
  return DescribeBlocks(txn, node->inode, {}, request.needblocktoken(), *response.mutable_fs()->mutable_locations());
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
  size_t located_blocks = 0;
  for (const Node* child : page.children) {
    if (located_blocks >= limit) {
      page.has_more = true;
      break;
    }
    wire::HdfsFileStatusProto& status = *listing.add_partiallisting();
    DescribeInode(child->inode, child->directory.get(), status);
    if (child != node) status.set_path(child->inode.name);
    if (!request.needlocation() || !child->inode.IsFile()) continue;
    BOOST_OUTCOME_TRY(DescribeBlocks(txn, child->inode, {}, false, *status.mutable_locations()));
    located_blocks += child->inode.blocks.size();
  }
  // Past the first page this is an upper bound. Clients only size an array with it, and stop at zero.
  listing.set_remainingentries(page.has_more ? node->directory->child_count - listing.partiallisting_size() : 0);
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
