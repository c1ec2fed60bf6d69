#include "namenode/safe_mode.h"

#include "base/text.h"
#include "server/log.h"

namespace sengi::namenode {
namespace {

constexpr uintmax_t kUsualReserveBytes = uintmax_t{100} << 20;  // Apache's.
constexpr uintmax_t kSmallVolumeShare = 8;

}  // namespace

SafeMode::SafeMode(const Database& database, const History& history, const Settings& settings,
                   std::filesystem::path folder)
    : database_(database), history_(history), settings_(settings), folder_(std::move(folder)) {
  CheckSpace();
}

void SafeMode::CheckSpace() {
  std::error_code problem;
  const std::filesystem::space_info space = std::filesystem::space(folder_, problem);
  if (problem) return;
  const uintmax_t reserve =
      settings_.reserved_bytes.value_or(std::min(kUsualReserveBytes, space.capacity / kSmallVolumeShare));
  if (std::exchange(is_short_of_space_, space.available < reserve) == is_short_of_space_) return;
  server::LogWarning("{} has {} free and the reserve is {}, so changes are {}", folder_.native(),
                     FormatSize(static_cast<int64_t>(space.available), 1, "B"),
                     FormatSize(static_cast<int64_t>(reserve), 1, "B"), is_short_of_space_ ? "refused" : "taken again");
}

std::string SafeMode::Explain() const {
  // Apache's shell shows only the first line, so the reasons that Apache lacks go there.
  if (history_.IsInDoubt()) {
    return "Name node is in safe mode. Its folder is older than what the DataNodes have seen. Start it on the newest "
           "copy, or give up the later changes with \"hdfs dfsadmin -safemode forceExit\".";
  }
  if (is_short_of_space_ || database_.IsWaitingForRoom()) {
    return "Name node is in safe mode. Its disk is full: no space is left beyond dfs.namenode.resource.du.reserved. It "
           "goes on by itself when there is room.";
  }
  return "Name node is in safe mode.\nIt was turned on manually. Use \"hdfs dfsadmin -safemode leave\" to turn it off.";
}

}  // namespace sengi::namenode
