#include <charconv>

#include "base/text.h"
#include "fsshell/admin/admin_commands.h"
#include "fsshell/polling.h"
#include "wire/proto/cluster.pb.h"

namespace sengi::fsshell {
namespace {

// Hadoop's statuses for a balancer that cannot go on.
constexpr int kNoBlockCanMove = 254;
constexpr int kNoProgress = 253;
constexpr std::chrono::minutes kPatience(10);

std::string Size(uint64_t bytes) { return FormatSize(static_cast<int64_t>(bytes), 2, "B"); }

Result<> Balance(Shell& shell, Arguments& arguments) {
  const std::string text = arguments.Value("threshold").value_or("10");
  double threshold = 0;
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), threshold);
  if (end != text.data() + text.size() || !(threshold > 0 && threshold <= 100)) {
    return shell.Misuse(fmt::format("The threshold is a percentage above 0 and up to 100, not '{}'", text));
  }
  if (arguments.Value("policy").value_or("datanode") != "datanode") return shell.Misuse("The only policy is datanode");
  BOOST_OUTCOME_TRY(client::Admin* const admin, AdminOf(shell));
  Console& console = shell.console();
  cluster::BalanceRequest request;
  request.set_threshold_percent(threshold);
  uint64_t least_bytes_left = UINT64_MAX;
  auto last_progress = std::chrono::steady_clock::now();
  return PollUntil([&]() -> Result<bool> {
    cluster::BalanceResponse response;
    BOOST_OUTCOME_TRY(CallSengi(*admin, "balance", request, response));
    if (response.bytes_left() < least_bytes_left) {
      least_bytes_left = response.bytes_left();
      last_progress = std::chrono::steady_clock::now();
    }
    if (response.bytes_started() > 0) {
      console.Line("Moving {}, with {} left to move", Size(response.bytes_started()), Size(response.bytes_left()));
      console.Flush();
    }
    if (std::chrono::steady_clock::now() - last_progress > kPatience) {
      console.Line("No block has been moved for {} minutes. Exiting...", kPatience.count());
      shell.Answer(kNoProgress);
      return true;
    }
    if (response.bytes_started() > 0 || response.moves_in_progress() > 0) return false;
    console.Line("{}. Exiting...", response.balanced() ? "The cluster is balanced" : "No block can be moved");
    if (!response.balanced()) shell.Answer(kNoBlockCanMove);
    return true;
  });
}

}  // namespace

const Command& BalancerCommand() {
  static constexpr Command kCommand{
      "balancer",
      Balance,
      {"threshold=~ policy=~", 0, 0},
      "[-threshold <percent>]",
      "Moves replicas from fuller DataNodes to emptier ones, until the use of each lies within the threshold of the "
      "cluster's. The default is 10. It may be stopped at any time."};
  return kCommand;
}

}  // namespace sengi::fsshell
