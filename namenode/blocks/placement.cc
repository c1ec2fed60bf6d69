#include "namenode/blocks/placement.h"

namespace sengi::namenode {
namespace {

double Merit(const DataNode& node) {
  return static_cast<double>(node.load.remaining_bytes()) / (1.0 + node.load.active_transfers() + node.blocks_begun);
}

auto CountOnRack(const NodeList& nodes, const DataNode& node) {
  return std::ranges::count(nodes, node.rack, &DataNode::rack);
}

// A wish: it narrows the candidates unless that would leave none.
template <class Predicate>
void Prefer(std::span<DataNode*>& candidates, Predicate is_wanted) {
  const auto count = std::ranges::partition(candidates, is_wanted).begin() - candidates.begin();
  if (count > 0) candidates = candidates.first(count);
}

}  // namespace

NodeList Placement::Choose(const Request& request) {
  NodeList eligible;
  for (const auto& node : nodes_.all()) {
    const uint64_t least_room = request.may_be_smaller ? 1 : request.block_bytes;
    if (node->TakesBlocks() && node->load.remaining_bytes() >= least_room && !Contains(request.holders, node.get()) &&
        !Contains(request.excluded, node.get())) {
      eligible.push_back(node.get());
    }
  }
  NodeList holders = request.holders;
  NodeList chosen;
  while (chosen.size() < request.count && !eligible.empty()) {
    std::span<DataNode*> candidates(eligible);
    Prefer(candidates, [&](const DataNode* node) { return node->load.remaining_bytes() >= request.block_bytes; });
    Prefer(candidates, [&](const DataNode* node) { return Contains(request.favoured, node); });
    if (holders.empty()) {
      Prefer(candidates, [&](const DataNode* node) { return node->address.ip_address() == request.writer_ip; });
    } else if (CountOnRack(holders, *holders.front()) == std::ssize(holders)) {
      Prefer(candidates, [&](const DataNode* node) { return node->rack != holders.front()->rack; });
    } else if (holders.size() == 2) {
      Prefer(candidates, [&](const DataNode* node) { return node->rack == holders.back()->rack; });
    } else {
      Prefer(candidates, [&](const DataNode* node) { return CountOnRack(holders, *node) < 2; });
    }
    DataNode* first = AnyOf(candidates);
    DataNode* second = AnyOf(candidates);
    DataNode* better = Merit(*first) >= Merit(*second) ? first : second;
    ++better->blocks_begun;
    holders.push_back(better);
    chosen.push_back(better);
    eligible.erase(std::ranges::find(eligible, better));
  }
  return chosen;
}

std::string Placement::Explain(const Request& request) const {
  int running = 0;
  int full = 0;
  int failing = 0;
  for (const auto& node : nodes_.all()) {
    if (!node->TakesBlocks()) continue;
    ++running;
    if (node->load.remaining_bytes() == 0) ++(node->load.failed_folders() > 0 ? failing : full);
  }
  return fmt::format(
      "There are {} datanode(s) running and {} node(s) are excluded in this operation.{}{}", running,
      request.excluded.size(),
      full == 0 ? "" : fmt::format(" The disk is full on {} of them: no space left on device.", full),
      failing == 0 ? "" : fmt::format(" A data folder has failed on {} of them: see their logs.", failing));
}

DataNode* Placement::ChooseSurplus(const NodeList& holders) {
  return *std::ranges::max_element(holders, {}, [&](const DataNode* node) {
    return std::pair(CountOnRack(holders, *node) > 1, node->UsedFraction());
  });
}

void Placement::SortForReader(NodeList& holders, std::string_view reader_ip) {
  if (holders.size() < 2) return;
  std::ranges::shuffle(holders, random_);
  std::ranges::sort(holders, {}, [&](const DataNode* node) {
    return std::tuple(!node->IsReachable(), node->service == DataNode::Service::kOut,
                      node->address.ip_address() != reader_ip);
  });
}

}  // namespace sengi::namenode
