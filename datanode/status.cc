#include "datanode/data_node.h"
#include "datanode/transfer/traffic.h"

namespace sengi::datanode {

server::Status DataNode::Status() const {
  const StorageTotals totals = store_->folders().Totals();
  const TrafficCounts& traffic = Traffic();
  return {.obstacle = !link_.is_registered()   ? "The DataNode is not registered with a NameNode"
                      : totals.room_bytes == 0 ? "The DataNode has no working folder with room"
                                               : "",
          .metrics = {
              {"capacity_bytes", "The size of the disks that hold the data folders.", totals.capacity_bytes},
              {"used_bytes", "What replicas take.", store_->table().used_bytes()},
              {"remaining_bytes", "What new replicas may take.", totals.room_bytes},
              {"replicas", "Replicas held.", store_->table().size()},
              {"failed_folders", "Data folders that do not work.", totals.failed_folders},
              {"active_transfers", "Reads and writes under way.", transfers_.active_count},
              {"read_bytes_total", "Bytes sent to readers.", traffic.read_bytes},
              {"written_bytes_total", "Bytes stored for writers and from other DataNodes.", traffic.written_bytes},
              {"block_reads_total", "Reads served to their end.", traffic.block_reads},
              {"block_writes_total", "Writes received to their end.", traffic.block_writes},
              {"failed_transfers_total", "Reads and writes that failed.", traffic.failures},
          }};
}

}  // namespace sengi::datanode
