#pragma once

#include <cstdint>
#include <functional>

#include "datanode/cluster/report_queue.h"
#include "datanode/transfer/transfer_context.h"
#include "datanode/upkeep/history_witness.h"
#include "datanode/upkeep/quarantine.h"

namespace sengi::datanode {

// The parts of a DataNode that its dealings with the NameNode touch. All are for any thread.
struct NodeParts {
  ReplicaStore& store;
  const TransferContext& transfers;
  ReportQueue& reports;
  Quarantine& quarantine;
  HistoryWitness& history;
  std::function<void(uint64_t id)> verify_soon;
};

}  // namespace sengi::datanode
