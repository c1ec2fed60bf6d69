#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "datanode/store/data_folder.h"
#include "datanode/store/folder_label.h"

namespace sengi::datanode {

struct StorageTotals {
  uint64_t capacity_bytes = 0;
  uint64_t room_bytes = 0;
  uint32_t failed_folders = 0;
  uint64_t presence_changes = 0;  // When it rises, many replicas have gone or come back at once.
};

// A DataNode's folders and the identity that they share.
class FolderSet {
 public:
  // Locks and loads the folders, passing each one's replicas to `found`. One that is broken is left out, unless all
  // are. One that is another DataNode's, or in use, is an error.
  Result<> Open(Disk& disk, const Clock& clock, const std::vector<std::filesystem::path>& roots,
                const FolderOptions& options, const std::function<void(const std::vector<Replica>&)>& found);

  // The cluster id is empty until the first JoinCluster. These two are for one thread.
  [[nodiscard]] const FolderLabel& label() const { return label_; }
  // Labels the folders, durably, if that changes anything.
  Result<> JoinCluster(const std::string& cluster_id);

  // The rest is for any thread.
  [[nodiscard]] const std::vector<std::unique_ptr<DataFolder>>& folders() const { return folders_; }
  // Takes the folders with room in turn. The error says why none has.
  Result<DataFolder*> ChooseForWriting();
  [[nodiscard]] StorageTotals Totals() const;

 private:
  struct Candidate;
  Result<> AdoptLabel(const std::vector<Candidate>& candidates);
  [[nodiscard]] Result<> CheckBlank(const std::filesystem::path& root) const;
  Result<> LabelFolders(const FolderLabel& label, bool replaces_list);

  std::vector<std::unique_ptr<DataFolder>> folders_;
  uint32_t left_out_ = 0;
  FolderLabel label_;
  std::atomic<size_t> next_ = 0;
};

}  // namespace sengi::datanode
