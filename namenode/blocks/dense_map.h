#pragma once

#include <absl/container/btree_map.h>

#include <algorithm>
#include <cstdint>
#include <vector>

namespace sengi::namenode {

// An ordered map for ids that mostly come in runs. Ids that differ only in their last byte share a sorted vector, so
// an item costs one byte beside its value, and growing never moves more than 256 of them.
template <class Value>
class DenseMap {
 public:
  // Pointers and references last until the next insertion or removal.
  [[nodiscard]] const Value* Find(uint64_t id) const { return const_cast<DenseMap*>(this)->Find(id); }
  Value* Find(uint64_t id) {
    const auto page = pages_.find(id >> 8);
    if (page == pages_.end()) return nullptr;
    const auto item = LowerBound(page->second, id);
    return item != page->second.end() && item->last_byte == LastByte(id) ? &item->value : nullptr;
  }

  Value& operator[](uint64_t id) {
    Page& page = pages_[id >> 8];
    const auto item = LowerBound(page, id);
    if (item != page.end() && item->last_byte == LastByte(id)) return item->value;
    ++size_;
    return page.insert(item, {LastByte(id), {}})->value;
  }

  // The id is in the map.
  void Erase(uint64_t id) {
    Page& page = pages_.at(id >> 8);
    page.erase(LowerBound(page, id));
    --size_;
    if (page.empty()) {
      pages_.erase(id >> 8);
    } else if (page.size() * 4 <= page.capacity()) {
      page.shrink_to_fit();
    }
  }

  // Calls `visit(id, value)` in order, from `first` on, until it returns false. It may change values only.
  template <class Visit>
  void ForEach(uint64_t first, Visit visit) {
    for (auto page = pages_.lower_bound(first >> 8); page != pages_.end(); ++page) {
      for (auto item = page->first == first >> 8 ? LowerBound(page->second, first) : page->second.begin();
           item != page->second.end(); ++item) {
        if (!visit(page->first << 8 | item->last_byte, item->value)) return;
      }
    }
  }
  template <class Visit>
  void ForEach(uint64_t first, Visit visit) const {
    const_cast<DenseMap*>(this)->ForEach(first, [&](uint64_t id, const Value& value) { return visit(id, value); });
  }

  [[nodiscard]] size_t size() const { return size_; }

 private:
  struct Item {
    uint8_t last_byte;
    Value value;
  };
  using Page = std::vector<Item>;

  static uint8_t LastByte(uint64_t id) { return static_cast<uint8_t>(id); }
  static auto LowerBound(Page& page, uint64_t id) {
    // With no gap so far, an item is at its own index.
    const size_t index = LastByte(id);
    if (index < page.size() && page[index].last_byte == index) return page.begin() + index;
    return std::ranges::lower_bound(page, LastByte(id), {}, &Item::last_byte);
  }

  absl::btree_map<uint64_t, Page> pages_;
  size_t size_ = 0;
};

}  // namespace sengi::namenode
