#include "pig-lite/execution/part_names.h"

#include <map>
#include <unordered_map>

namespace sengi::pig {
namespace {

// The task that would write a part.
struct Writer {
  uint32_t vertex = 0;
  uint32_t task = 0;
  bool is_reducer = false;
};

// The vertices that an operator adds to a Tez job. The last one gives its rows.
uint32_t NewVertices(const Node& node) {
  switch (node.kind) {
    case NodeKind::kLoad:
    case NodeKind::kGroup:
    case NodeKind::kLimit:
      return 1;
    case NodeKind::kSort:
      return 3;  // Sample, partition, sort.
    case NodeKind::kRank:
      return 2;
    case NodeKind::kJoin:
      if (node.join_style == JoinStyle::kInLeftOrder || node.count > 1) return 0;
      return node.join_style == JoinStyle::kSkewed ? 3 : 1;
    default:
      return 0;
  }
}

class Namer {
 public:
  const std::vector<Writer>& WritersOf(const Node& node) {
    if (const auto found = writers_.find(&node); found != writers_.end()) return found->second;
    for (const NodePtr& scalar : node.Scalars()) WritersOf(*scalar);
    // The vertex that streams past a replicated input comes after it.
    if (node.kind == NodeKind::kJoin && (node.KeepsPartsOf(0) || node.count > 1)) WritersOf(*node.inputs[1]);
    std::vector<Writer> writers;
    for (size_t input = 0; input < node.inputs.size(); ++input) {
      const std::vector<Writer>& theirs = WritersOf(*node.inputs[input]);
      if (input == 0 || node.kind == NodeKind::kUnion) writers.insert(writers.end(), theirs.begin(), theirs.end());
      writers.resize(std::min<size_t>(writers.size(), kMaxParts));
    }
    if (const uint32_t added = NewVertices(node); added != 0) {
      vertices_ += added;
      writers = {{vertices_ - 1, 0, node.kind != NodeKind::kLoad && node.kind != NodeKind::kRank}};
    }
    writers.resize(node.part_count, Writer(writers[0]));
    for (uint32_t part = 0; part < writers.size(); ++part) {
      if (node.kind == NodeKind::kPartition) writers[part].task = part;
      if (node.kind == NodeKind::kUnion || (node.kind == NodeKind::kJoin && node.KeepsPartsOf(0)))
        writers[part].is_reducer = false;
    }
    return writers_[&node] = std::move(writers);
  }

 private:
  std::unordered_map<const Node*, std::vector<Writer>> writers_;
  uint32_t vertices_ = 0;
};

}  // namespace

std::vector<std::vector<std::string>> PartNames(std::span<const NodePtr> stores, PartNaming naming) {
  Namer namer;
  std::map<uint32_t, uint32_t> outputs_by_vertex;
  std::vector<std::vector<std::string>> all;
  for (const NodePtr& store : stores) {
    std::vector<std::string>& names = all.emplace_back();
    for (const Writer& writer : namer.WritersOf(*store)) {
      if (naming == PartNaming::kTez) {
        const uint32_t outputs = outputs_by_vertex[writer.vertex] += writer.task == 0 ? 1 : 0;
        names.push_back(fmt::format("part-v{:03}-o{:03}-r-{:05}", writer.vertex, outputs - 1, writer.task));
      } else {
        names.push_back(
            fmt::format("part-{}-{:05}", writer.is_reducer || naming == PartNaming::kSpark ? 'r' : 'm', names.size()));
      }
    }
  }
  return all;
}

}  // namespace sengi::pig
