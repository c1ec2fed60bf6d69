#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sengi::namenode {

// Changes to rows that are written all or none. Of several changes to one key, the last counts.
class RowBatch {
 public:
  struct Row {
    std::string_view key;
    std::optional<std::string_view> value;  // Nothing to delete the row.
  };

  void Put(std::string_view key, std::string_view value) { Add(key, value, false); }
  void Delete(std::string_view key) { Add(key, {}, true); }
  // Only for the tables that expire in order. It follows the rest, and a crash may undo it.
  void DeleteRange(std::string from, std::string to) { ranges_.emplace_back(std::move(from), std::move(to)); }

  [[nodiscard]] size_t size() const { return places_.size(); }
  [[nodiscard]] size_t size_bytes() const { return bytes_.size(); }
  [[nodiscard]] const std::vector<std::pair<std::string, std::string>>& ranges() const { return ranges_; }

  // One for each key, in the order of keys, which is the cheapest for RocksDB to take.
  [[nodiscard]] std::vector<Row> SortedRows() const {
    std::vector<Row> rows;
    rows.reserve(places_.size());
    const std::string_view bytes = bytes_;
    for (const Place& place : places_) {
      Row& row = rows.emplace_back(Row{.key = bytes.substr(place.offset, place.key_bytes)});
      if (!place.deletes) row.value = bytes.substr(place.offset + place.key_bytes, place.value_bytes);
    }
    std::ranges::sort(rows, [](const Row& a, const Row& b) {
      const int order = a.key.compare(b.key);
      return order < 0 || (order == 0 && a.key.data() > b.key.data());  // The later change first.
    });
    rows.erase(std::ranges::unique(rows, {}, &Row::key).begin(), rows.end());
    return rows;
  }

 private:
  struct Place {
    size_t offset;
    uint32_t key_bytes;
    uint32_t value_bytes;
    bool deletes;
  };

  void Add(std::string_view key, std::string_view value, bool deletes) {
    places_.push_back({bytes_.size(), static_cast<uint32_t>(key.size()), static_cast<uint32_t>(value.size()), deletes});
    bytes_.append(key).append(value);
  }

  std::string bytes_;
  std::vector<Place> places_;
  std::vector<std::pair<std::string, std::string>> ranges_;
};

}  // namespace sengi::namenode
