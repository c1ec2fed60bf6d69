#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "namenode/settings.h"
#include "namenode/tree/namespace.h"
#include "namenode/uptime.h"
#include "wire/proto/cluster.pb.h"

namespace sengi::namenode {

// Stands for one registration of a DataNode in the block map. Retiring it voids at a stroke all that it reported.
using Slot = uint16_t;
inline constexpr Slot kNoSlot = 0;

struct DataNode {
  enum class Service : uint8_t { kIn, kLeaving, kOut };
  struct Deletion {
    BlockId block_id;
    uint64_t stamp;
    bool is_unclaimed;
  };

  NodeNumber number = 0;
  cluster::Peer address;
  std::string rack;
  cluster::Load load;
  Service service = Service::kIn;

  Slot slot = kNoSlot;
  bool is_connected = false;
  bool has_reported = false;
  bool is_stale = false;
  bool is_dead = false;
  Duration heard_at{};
  int64_t heard_epoch_millis = 0;
  int64_t reported_epoch_millis = 0;
  int64_t block_count = 0;
  uint32_t blocks_begun = 0;  // Since its load was last known.

  // What its next awaitCommands gets.
  std::deque<Deletion> deletions;
  cluster::AwaitCommandsResponse commands;

  [[nodiscard]] bool IsReachable() const { return is_connected && !is_stale; }
  [[nodiscard]] bool TakesBlocks() const { return IsReachable() && has_reported && service == Service::kIn; }
  [[nodiscard]] double UsedFraction() const;
  [[nodiscard]] std::string Name() const;
  // Whether `name` is its host or its address, with or without its transfer port.
  [[nodiscard]] bool AnswersTo(std::string_view name) const;
};

// Every DataNode that has ever joined, and how each is doing.
class DataNodes {
 public:
  struct Events {
    std::function<void()> on_membership_changed;
    std::function<void(DataNode&)> on_commands;
  };

  DataNodes(Namespace& space, const Settings& settings, const Clock& clock, const Uptime& uptime);
  void SetEvents(Events events) { events_ = std::move(events); }

  Result<DataNode*> Register(cluster::Peer address, std::string_view rack);
  void Hear(DataNode& node, const cluster::Load& load);
  void FinishReport(DataNode& node);
  void SetService(DataNode& node, DataNode::Service service);
  // Finds the stale and the dead.
  void Tick();

  // For adding a command.
  DataNode& Command(DataNode& node) const {
    events_.on_commands(node);
    return node;
  }

  [[nodiscard]] const std::vector<std::unique_ptr<DataNode>>& all() const { return nodes_; }
  [[nodiscard]] DataNode* ByNumber(NodeNumber number) const;
  [[nodiscard]] DataNode* ByUuid(std::string_view uuid) const;
  // Whether another DataNode has since taken its address, as one does that was wiped.
  [[nodiscard]] bool IsDisplaced(const DataNode& node) const;
  // Null once the slot is retired.
  [[nodiscard]] DataNode* BySlot(Slot slot) const { return slots_[slot]; }

  // Slots can be used again once the block map has been cleared of them.
  std::vector<Slot> TakeRetiredSlots() { return std::exchange(retired_slots_, {}); }
  void FreeSlots(const std::vector<Slot>& slots) { free_slots_.insert(free_slots_.end(), slots.begin(), slots.end()); }

  // Whether a DataNode that is not known to be dead has yet to say what it holds.
  [[nodiscard]] bool AwaitsReports() const { return awaits_reports_; }
  // Of the DataNodes that are in service and not dead.
  [[nodiscard]] size_t serving_count() const { return serving_count_; }
  [[nodiscard]] bool HasSeveralRacks() const { return has_several_racks_; }

 private:
  void Retire(DataNode& node);
  void DeclareDead(DataNode& node);
  void Store(const DataNode& node);
  void Recount();

  Namespace& space_;
  const Settings& settings_;
  const Clock& clock_;
  const Uptime& uptime_;
  Events events_;
  std::vector<std::unique_ptr<DataNode>> nodes_;  // In order of number.
  absl::flat_hash_map<std::string, DataNode*> by_uuid_;
  std::vector<DataNode*> slots_{nullptr};
  std::vector<Slot> retired_slots_;
  std::vector<Slot> free_slots_;
  bool awaits_reports_ = false;
  size_t serving_count_ = 0;
  bool has_several_racks_ = false;
};

}  // namespace sengi::namenode
