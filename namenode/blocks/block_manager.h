#pragma once

#include <functional>

#include "namenode/blocks/balancer.h"
#include "namenode/blocks/block_map.h"
#include "namenode/blocks/copies.h"
#include "namenode/blocks/host_lists.h"
#include "namenode/blocks/leases.h"
#include "namenode/blocks/recovery.h"
#include "namenode/blocks/repair.h"

namespace sengi::namenode {

// What a held call waits for: news of a block or of a file, by its id.
using Topic = uint64_t;
inline constexpr Topic kEveryTopic = 0;

// The parts that look after blocks and open files, and the routing of events between them.
class BlockManager : public TreeObserver {
 public:
  struct Events {
    std::function<void(Topic)> on_news;
    std::function<void(DataNode&)> on_commands;
    std::function<void()> on_tree_deleted;
    std::function<bool()> may_change;  // False in safe mode.
  };

  BlockManager(Namespace& space, History& history, const Settings& settings, const Clock& clock, const Uptime& uptime,
               Poster post, Events events);

  void OnBlockPut(const Inode& file, const Block& block) override;
  void OnBlockFreed(BlockId id) override;
  void OnWriterChanged(InodeId file_id, const Writer* before, const Writer* after) override;
  void OnTreeDeleted() override { events_.on_tree_deleted(); }

  // Only once the block map is loaded.
  Result<> ApplyReport(DataNode& node, const cluster::ReportRequest& report);
  void Tick();

  DataNodes nodes;
  HostLists host_lists;
  Placement placement;
  BlockMap blocks;
  Copies copies;
  Repair repair;
  Balancer balancer;
  Leases leases;
  Recovery recovery;

 private:
  void WorkSoon();
  void ExpireLeases();

  Namespace& space_;
  History& history_;
  const Settings& settings_;
  const Clock& clock_;
  Poster post_;
  Events events_;
  bool is_work_posted_ = false;
};

}  // namespace sengi::namenode
