#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>

#include "base/clock.h"
#include "client/types.h"

namespace sengi::fuse {

mode_t TypeBitsOf(client::FileType type);
timespec TimeOfMillis(int64_t millis);
int64_t MillisOf(const timespec& time);

// What the mount knows of one inode: the cluster's last answer, overlaid with writes that are not stored yet.
// Safe from any thread, and never waits for the cluster.
class Attributes {
 public:
  struct View {
    struct stat status{};
    std::optional<Instant> asked_at;  // Nothing if the cluster has changed since.
    bool is_dirty = false;            // The size and the modification time are the mount's own.
    uint64_t version = 0;             // Changes whenever bytes that were read before may no longer be the file's.
  };

  [[nodiscard]] View Get() const;

  // False if the question was asked before the last change, which makes the answer worthless.
  bool Observe(const struct stat& status, Instant asked_at);
  // A reader has found more bytes than the NameNode knows of, as happens while another client writes.
  void Reveal(uint64_t length);

  void Wrote(uint64_t length);
  // The contents are the cluster's again, stored or lost.
  void Settle();
  // After a change of anything but the contents.
  void Invalidate();
  // For a file that the cluster no longer has.
  void Edit(const std::function<void(struct stat&)>& edit);

 private:
  mutable std::mutex mutex_;
  View view_;
  Instant changed_at_;
  std::optional<off_t> reported_length_;
};

}  // namespace sengi::fuse
