#include "datanode/store/folder_set.h"

#include <algorithm>
#include <set>

#include "server/crypto.h"
#include "server/daemon.h"
#include "server/log.h"

namespace sengi::datanode {

struct FolderSet::Candidate {
  std::filesystem::path root;
  Result<Descriptor> lock;
  Result<std::optional<FolderLabel>> label;
};

Result<> FolderSet::Open(Disk& disk, const Clock& clock, const std::vector<std::filesystem::path>& roots,
                         const FolderOptions& options, const std::function<void(const std::vector<Replica>&)>& found) {
  std::vector<Candidate> candidates;
  for (const std::filesystem::path& root : roots) {
    const Candidate& added =
        candidates.emplace_back(Candidate{root, server::LockFolder(root), FolderLabel::Read(root)});
    if (!added.lock && added.lock.error().code == Errc::kAlreadyExists) return added.lock.error();
    if (!added.label && added.label.error().code == Errc::kUnsupported) return added.label.error();
  }
  BOOST_OUTCOME_TRY(AdoptLabel(candidates));

  Error last_problem{Errc::kInvalidArgument, "it names none"};
  for (Candidate& candidate : candidates) {
    const Result<> opened = [&]() -> Result<> {
      BOOST_OUTCOME_TRY(Descriptor lock, std::move(candidate.lock));
      BOOST_OUTCOME_TRY(const std::optional<FolderLabel> label, candidate.label);
      if (!label) {
        BOOST_OUTCOME_TRY(CheckBlank(candidate.root));
      }
      auto folder = std::make_unique<DataFolder>(disk, clock, candidate.root, std::move(lock), options);
      BOOST_OUTCOME_TRY(const std::vector<Replica> replicas, folder->Load());
      folders_.push_back(std::move(folder));
      found(replicas);
      return Ok();
    }();
    if (opened) continue;
    server::LogError("Leaving out the data folder {}: {}", candidate.root.native(), opened.error().Message());
    last_problem = opened.error();
    ++left_out_;
  }
  if (folders_.empty()) {
    return Fail(last_problem.code, "No folder of dfs.datanode.data.dir can be used: {}", last_problem.Message());
  }
  label_.folders.assign(roots.begin(), roots.end());
  return Ok();
}

Result<> FolderSet::AdoptLabel(const std::vector<Candidate>& candidates) {
  label_ = {.datanode_uuid = server::RandomUuid()};
  const Candidate* first = nullptr;
  for (const Candidate& candidate : candidates) {
    if (!candidate.label || !candidate.label.value()) continue;
    const FolderLabel& label = *candidate.label.value();
    if (first == nullptr) {
      first = &candidate;
      label_ = label;
    } else if (label.datanode_uuid != label_.datanode_uuid) {
      return Fail(Errc::kInvalidArgument, "dfs.datanode.data.dir names {} and {}, which belong to different DataNodes",
                  first->root.native(), candidate.root.native());
    } else if (label.cluster_id != label_.cluster_id && DataFolder::HoldsReplicas(candidate.root)) {
      return Fail(Errc::kInvalidArgument, "dfs.datanode.data.dir names {} and {}, which belong to different clusters",
                  first->root.native(), candidate.root.native());
    }
  }
  return Ok();
}

Result<> FolderSet::CheckBlank(const std::filesystem::path& root) const {
  if (DataFolder::HoldsReplicas(root)) {
    return Fail(Errc::kCorrupt, "{} holds replicas but has lost its VERSION file", root.native());
  }
  std::error_code ignored;
  if (std::ranges::count(label_.folders, root.native()) > 0 && !std::filesystem::exists(root / "ADOPT", ignored)) {
    return Fail(Errc::kIo,
                "{0} was in use but is empty now, so its disk may not be mounted. If it is a new disk, create the "
                "file {0}/ADOPT and restart",
                root.native());
  }
  return Ok();
}

Result<> FolderSet::JoinCluster(const std::string& cluster_id) {
  label_.cluster_id = cluster_id;
  // No label may name a folder that has none yet, or a crash here would make that folder look unmounted.
  FolderLabel bare = label_;
  bare.folders.clear();
  if (folders_.size() > 1) {
    BOOST_OUTCOME_TRY(LabelFolders(bare, /*replaces_list=*/false));
  }
  return LabelFolders(label_, /*replaces_list=*/true);
}

Result<> FolderSet::LabelFolders(const FolderLabel& label, bool replaces_list) {
  for (const auto& folder : folders_) {
    if (!folder->is_present()) continue;
    BOOST_OUTCOME_TRY(const std::optional<FolderLabel> old, FolderLabel::Read(folder->root()));
    const bool is_member = old && old->cluster_id == label.cluster_id;
    if (is_member && (!replaces_list || old == label)) continue;
    // A full or read-only folder can do without the newest list.
    if (const Result<> written = label.Write(folder->root()); !written && !is_member) return written;
    std::ignore = RemoveFile(folder->root() / "ADOPT");
  }
  return Ok();
}

Result<DataFolder*> FolderSet::ChooseForWriting() {
  const size_t first = next_++;
  std::optional<Error> refusal;
  for (size_t i = 0; i < folders_.size(); ++i) {
    DataFolder& folder = *folders_[(first + i) % folders_.size()];
    const Result<> room = folder.RequireRoom(0);
    if (room) return &folder;
    if (!refusal || room.error().code == Errc::kDiskFull) refusal = room.error();
  }
  return refusal.value_or(Error{});
}

StorageTotals FolderSet::Totals() const {
  StorageTotals totals{.failed_folders = left_out_};
  std::set<uint64_t> devices;
  for (const auto& folder : folders_) {
    const DataFolder::Condition condition = folder->condition();
    totals.presence_changes += folder->presence_changes();
    if (!condition.is_working) {
      ++totals.failed_folders;
    } else if (devices.insert(condition.space.device).second) {
      totals.capacity_bytes += condition.space.capacity_bytes;
      totals.room_bytes += condition.room_bytes;
    }
  }
  return totals;
}

}  // namespace sengi::datanode
