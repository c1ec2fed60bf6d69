#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>

#include "fuse/mount.h"

namespace sengi::fuse {

// One user's turn at a file's bytes: it holds the node's mutex while it lives. A file is in one of four states.
//   Stored:    all of it is in the cluster.
//   Streaming: writes at its end go straight to the cluster.
//   Copied:    any other write goes to a local copy, while the mount holds the lease of the untouched original.
//   Gone:      it was unlinked while open, and lives on as a local copy.
// Commit leads from the second and the third back to the first.
class Contents {
 public:
  Contents(Mount& mount, Node& node, client::FileSystem& client)
      : mount_(mount), node_(node), state_(node.state), client_(client), lock_(node.mutex) {}

  [[nodiscard]] OpenState& state() const { return state_; }

  // Takes over the writer of a file that was just created.
  void Adopt(std::unique_ptr<client::FileWriter> writer);
  // Without an offset, at the end. Returns where the bytes went.
  Answer<uint64_t> Write(std::optional<uint64_t> offset, std::string_view bytes);
  Answer<> Resize(uint64_t length);
  // Makes all writes durable and gives up the lease.
  Answer<> Commit();
  // Makes them durable, but keeps a stream open.
  Answer<> Sync();

  // Sees all that has been streamed, but nothing of a local copy.
  Answer<std::unique_ptr<client::FileReader>> OpenReader();
  // What the file will live on as when it is gone; nothing if it has a copy already. EFBIG past `most_bytes`.
  Answer<std::optional<LocalCopy>> Preserve(uint64_t most_bytes);
  // After the cluster has deleted the file.
  void Orphan(std::optional<LocalCopy> preserved);
  // Removes what a failure left in the cluster, if the cluster lets it.
  void TidyUp();

 private:
  [[nodiscard]] uint64_t Length() const;
  [[nodiscard]] bool CanStreamAt(uint64_t offset) const;
  Answer<> TakeWriter(const client::AppendOptions& options);
  Answer<> Stream(uint64_t offset, std::string_view bytes);
  Answer<> TakeCopy();
  Answer<LocalCopy> Download(uint64_t most_bytes);
  Answer<> StoreCopy();
  Answer<> CutStoredFile(uint64_t length);
  // Passes on a result of the stream, whose failure loses writes that were accepted.
  Answer<> Checked(const Result<>& result);
  Failure Lose(Failure failure);

  Mount& mount_;
  Node& node_;
  OpenState& state_;
  client::FileSystem& client_;
  const std::scoped_lock<std::mutex> lock_;
};

}  // namespace sengi::fuse
