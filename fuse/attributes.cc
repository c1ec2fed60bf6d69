#include "fuse/attributes.h"

#include <algorithm>

namespace sengi::fuse {

mode_t TypeBitsOf(client::FileType type) {
  return type == client::FileType::kDirectory ? S_IFDIR : type == client::FileType::kSymlink ? S_IFLNK : S_IFREG;
}

timespec TimeOfMillis(int64_t millis) { return {millis / 1000, millis % 1000 * 1'000'000}; }

int64_t MillisOf(const timespec& time) {
  return std::clamp<int64_t>(time.tv_sec, 0, INT64_MAX / 1000 - 1) * 1000 + time.tv_nsec / 1'000'000;
}

Attributes::View Attributes::Get() const {
  const std::scoped_lock lock(mutex_);
  View view = view_;
  view.status.st_blocks = (view.status.st_size + 511) / 512;
  view.status.st_ctim = view.status.st_mtim;
  return view;
}

bool Attributes::Observe(const struct stat& status, Instant asked_at) {
  const std::scoped_lock lock(mutex_);
  if (asked_at < changed_at_) return false;
  if (view_.asked_at > asked_at) return true;
  const struct stat old = std::exchange(view_.status, status);
  view_.asked_at = asked_at;
  if (view_.is_dirty || (reported_length_ == status.st_size && MillisOf(old.st_mtim) == MillisOf(status.st_mtim))) {
    view_.status.st_size = old.st_size;
    view_.status.st_mtim = old.st_mtim;
  } else {
    reported_length_ = status.st_size;
    ++view_.version;
  }
  return true;
}

void Attributes::Reveal(uint64_t length) {
  const std::scoped_lock lock(mutex_);
  if (!view_.is_dirty) view_.status.st_size = std::max(view_.status.st_size, static_cast<off_t>(length));
}

void Attributes::Wrote(uint64_t length) {
  const std::scoped_lock lock(mutex_);
  view_.is_dirty = true;
  view_.status.st_size = static_cast<off_t>(length);
  view_.status.st_mtim = TimeOfMillis(SystemClock().EpochMillis());
}

void Attributes::Settle() {
  const std::scoped_lock lock(mutex_);
  view_.is_dirty = false;
  ++view_.version;
  reported_length_.reset();
  view_.asked_at.reset();
  changed_at_ = SystemClock().Now();
}

void Attributes::Invalidate() {
  const std::scoped_lock lock(mutex_);
  view_.asked_at.reset();
  changed_at_ = SystemClock().Now();
}

void Attributes::Edit(const std::function<void(struct stat&)>& edit) {
  const std::scoped_lock lock(mutex_);
  edit(view_.status);
}

}  // namespace sengi::fuse
