#include "fsshell/admin/block_census.h"

#include <string>

#include "base/java_number.h"

namespace sengi::fsshell {
namespace {

constexpr std::string_view kRule = "  ********************************";

std::string Ratio(uint64_t part, uint64_t whole) {
  return JavaString(whole == 0 ? 0.0F : static_cast<float>(part) / static_cast<float>(whole));
}

std::string WithShare(uint64_t part, uint64_t whole) {
  return whole == 0 ? std::to_string(part) : fmt::format("{} ({} %)", part, Ratio(100 * part, whole));
}

// Nothing for a count of 0.
std::string Aside(std::string_view label, uint64_t count, std::string_view unit = "") {
  return count == 0 ? "" : fmt::format(" ({}{}{})", label, count, unit);
}

void PrintDamage(Console& console, const BlockCensus& census) {
  console.Line("{}", kRule);
  console.Line("  UNDER MIN REPL'D BLOCKS:\t{}",
               WithShare(census.missing_blocks + census.corrupt_blocks, census.blocks));
  console.Line("  MINIMAL BLOCK REPLICATION:\t1\n  CORRUPT FILES:\t{}", census.damaged_files);
  if (census.missing_blocks > 0) {
    console.Line("  MISSING BLOCKS:\t{}\n  MISSING SIZE:\t\t{} B", census.missing_blocks, census.missing_bytes);
  }
  if (census.corrupt_blocks > 0) {
    console.Line("  CORRUPT BLOCKS: \t{}\n  CORRUPT SIZE:\t\t{} B", census.corrupt_blocks, census.corrupt_bytes);
  }
  console.Line("{}", kRule);
}

// Sengi has no erasure coding, and does not judge the groups of an Apache cluster's files.
void PrintErasureCoded(Console& console, uint64_t files) {
  console.Line("\nErasure Coded Block Groups:");
  if (files > 0) {
    console.Line(" Total files:\t{} (not validated)", files);
    return;
  }
  console.Line(
      " Total size:\t0 B\n Total files:\t0\n Total block groups (validated):\t0\n"
      " Minimally erasure-coded block groups:\t0\n Over-erasure-coded block groups:\t0\n"
      " Under-erasure-coded block groups:\t0\n Unsatisfactory placement block groups:\t0\n"
      " Average block group size:\t0.0\n Missing block groups:\t\t0\n Corrupt block groups:\t\t0\n"
      " Missing internal blocks:\t0\n Blocks queued for replication:\t0");
}

}  // namespace

void BlockCensus::Print(Console& console) const {
  console.Line("\nStatus: {}", IsHealthy() ? "HEALTHY" : "CORRUPT");
  console.Line(" Number of data-nodes:\t{}\n Number of racks:\t\t{}", datanodes, racks);
  console.Line(" Total dirs:\t\t\t{}\n Total symlinks:\t\t{}", directories, symlinks);
  console.Line("\nReplicated Blocks:\n Total size:\t{} B{}", bytes, Aside("Total open files size: ", open_bytes, " B"));
  console.Line(" Total files:\t{}{}", files, Aside("Files currently being written: ", open_files));
  console.Line(" Total blocks (validated):\t{}{}{}", blocks,
               blocks == 0 ? "" : fmt::format(" (avg. block size {} B)", bytes / blocks),
               Aside("Total open file blocks (not validated): ", open_blocks));
  if (!IsHealthy()) PrintDamage(console, *this);
  console.Line(" Minimally replicated blocks:\t{}", WithShare(replicated_blocks, blocks));
  console.Line(" Over-replicated blocks:\t{}", WithShare(over_replicated_blocks, blocks));
  console.Line(" Under-replicated blocks:\t{}", WithShare(under_replicated_blocks, blocks));
  console.Line(" Mis-replicated blocks:\t\t{}", WithShare(misplaced_blocks, blocks));
  console.Line(" Default replication factor:\t{}", default_replication);
  console.Line(" Average block replication:\t{}", Ratio(replicas, blocks));
  console.Line(" Missing blocks:\t\t{}\n Corrupt blocks:\t\t{}", missing_blocks, corrupt_blocks);
  console.Line(" Missing replicas:\t\t{}", WithShare(missing_replicas, replicas == 0 ? 0 : expected_replicas));
  if (decommissioned_replicas > 0) console.Line(" DecommissionedReplicas:\t{}", decommissioned_replicas);
  if (decommissioning_replicas > 0) console.Line(" DecommissioningReplicas:\t{}", decommissioning_replicas);
  console.Line(" Blocks queued for replication:\t0");
  PrintErasureCoded(console, erasure_coded_files);
}

}  // namespace sengi::fsshell
