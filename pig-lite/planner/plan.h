#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/codec.h"
#include "pig-lite/planner/catalog.h"
#include "pig-lite/planner/expression.h"
#include "pig-lite/planner/usage.h"

namespace sengi::pig {

inline constexpr uint32_t kMaxParts = 10'000;
// Plans and expressions are walked by recursion.
inline constexpr uint32_t kMaxDepth = 2'000;

enum class NodeKind : uint8_t {
  kLoad,       // Its fields are bytearrays; a kProject casts them.
  kStream,     // Likewise.
  kProject,    // One field for each of `expressions`.
  kFlatten,    // By `flattenings`, one for each input field.
  kFilter,     // By expressions[0].
  kAssert,     // That expressions[0] is true, or else fails with `text`.
  kLimit,      // To expressions[0], which reads no field.
  kUnion,      //
  kGroup,      // By `keys`: the key, a tuple if it has several parts, then a bag for each input.
  kAggregate,  // By keys[0]: each part of the key, then each of `expressions`.
  kJoin,       // Of two inputs by `keys`. Without keys it is their cross product.
  kSort,       // By keys[0].
  kRank,       // Numbers the rows in their order, which with keys is that of keys[0].
  kTopFilter,  // Drops rows that cannot be among the first `count` of their group, keys[0], in the order of keys[1].
  kPartition,  // Deals the rows to `count` part files by the hash of expressions[0], or without one in order.
  kScalar,     // Takes the one row that kScalar expressions read.
  kStore,
};

enum class JoinStyle : uint8_t { kShuffled, kSkewed, kInLeftOrder };

struct LoadSpec {
  std::shared_ptr<const Loader> loader;
  std::string location;  // Absolute.
  std::optional<Schema> schema;
};

struct StoreSpec {
  std::shared_ptr<const Storer> storer;
  Storer::Layout layout{};
  client::Location folder{};
  std::optional<Codec> codec{};
  std::function<Result<>(std::string_view)> print{};  // For a DUMP, which has no folder.
};

// One step of a plan. Steps are immutable and shared, so plans form a graph and an alias keeps the meaning that it had.
struct Node {
  NodeKind kind = NodeKind::kLoad;
  std::vector<NodePtr> inputs{};
  std::optional<Schema> schema{};
  Expressions expressions{};
  std::vector<Expressions> keys{};
  std::vector<bool> descending{};
  std::vector<Flattening> flattenings{};
  // For each input. kGroup: whether a group in which it has no rows is kept. kJoin: whether its unmatched rows are.
  std::vector<bool> is_outer{};
  JoinStyle join_style = JoinStyle::kShuffled;
  bool is_dense = false;
  bool keeps_key_order = true;  // kAggregate and kJoin, for a small result.
  uint64_t count = 0;
  std::vector<uint32_t> first_parts{};  // kUnion: the number of each input's first part file.
  std::string text{};
  std::shared_ptr<const LoadSpec> load{};
  std::shared_ptr<const StoreSpec> store{};
  std::shared_ptr<const StreamRunner> stream{};
  const Node* scalar_id = nullptr;  // kScalar: the node that expressions name, which this one may have replaced.
  Usage usage{};                    // Of its rows. What is unused may be a column of type kNull.
  Location where{};

  // Make sets these from the inputs.
  uint32_t part_count = 1;  // The part files that storing it would give.
  uint32_t depth = 0;

  [[nodiscard]] Expressions AllExpressions() const;
  // The kScalar nodes that its expressions read.
  [[nodiscard]] std::vector<NodePtr> Scalars() const;
  // Whether each row stays in the part file of the row of this input that it came from.
  [[nodiscard]] bool KeepsPartsOf(size_t input) const;
};

NodePtr Make(Node node);
NodePtr Project(NodePtr input, Expressions expressions, std::optional<Schema> schema = {});
NodePtr Filter(NodePtr input, ExpressionPtr condition);

// The part of `usage`, which is of a join's rows, that comes from one input.
Usage UsageOfJoined(const Node& join, const Usage& usage, size_t input);

// Every node that `roots` need, scalars included, each after its inputs.
std::vector<NodePtr> InOrder(std::span<const NodePtr> roots);

// What EXPLAIN prints.
std::string Explain(std::span<const NodePtr> roots);

}  // namespace sengi::pig
