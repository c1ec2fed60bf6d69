#include "namenode/driver/quotas.h"

#include "base/text.h"

namespace sengi::namenode {
namespace {

using Growths = absl::InlinedVector<std::pair<const Node*, Usage>, 4>;

void AddUpwards(Growths& growths, const Node* directory, const Usage& usage) {
  for (; directory != nullptr; directory = directory->parent) {
    if (!directory->inode.stored_extras) continue;
    auto* growth = std::ranges::find(growths, directory, &Growths::value_type::first);
    if (growth == growths.end()) growth = &growths.emplace_back(directory, Usage());
    growth->second = growth->second + usage;
  }
}

Result<> Check(const Node& directory, const Usage& growth) {
  const Extras& limits = directory.inode.extras();
  const Usage after = directory.TreeUsage() + growth;
  if (limits.name_quota != kNoQuota && growth.Names() > 0 && after.Names() > limits.name_quota) {
    return Fail(Errc::kNameQuotaExceeded,
                "The NameSpace quota (directories and files) of directory {} is exceeded: quota={} file count={}",
                PathOf(directory), limits.name_quota, after.Names());
  }
  if (limits.space_quota != kNoQuota && growth.space_bytes > 0 && after.space_bytes > limits.space_quota) {
    return Fail(Errc::kSpaceQuotaExceeded,
                "The DiskSpace quota of {} is exceeded: quota = {} B = {} but diskspace consumed = {} B = {}",
                PathOf(directory), limits.space_quota, FormatSize(limits.space_quota, 2, "B"), after.space_bytes,
                FormatSize(after.space_bytes, 2, "B"));
  }
  return Ok();
}

}  // namespace

Result<> CheckQuotas(const Cache& cache, std::span<const Change> changes) {
  Growths growths;
  const Node* parent = nullptr;
  for (const Change& change : changes) {
    Usage below;
    if (const Node* before = cache.Cached(change.inode.id)) {
      AddUpwards(growths, before->parent, -before->TreeUsage());
      if (before->directory) below = before->directory->below;
    }
    if (change.kind != Change::Kind::kPut) continue;
    // A parent that is not cached was made by the change before, so the same ancestors gain.
    if (const Node* cached = cache.Cached(change.inode.parent_id)) parent = cached;
    AddUpwards(growths, parent, change.inode.OwnUsage() + below);
  }
  for (const auto& [directory, growth] : growths) {
    BOOST_OUTCOME_TRY(Check(*directory, growth));
  }
  return Ok();
}

}  // namespace sengi::namenode
