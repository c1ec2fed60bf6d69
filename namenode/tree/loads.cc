#include "namenode/tree/loads.h"

#include "namenode/store/coding.h"

namespace sengi::namenode {
namespace {

struct EntryRow {
  InodeId parent_id;
  std::string name;
  std::string value;
};

Result<> InstallRows(Cache& cache, const std::vector<EntryRow>& rows) {
  for (const EntryRow& row : rows) {
    BOOST_OUTCOME_TRY(cache.InstallEntry(row.parent_id, row.name, row.value));
  }
  return Ok();
}

}  // namespace

Load LoadEntry(const Database& database, Cache& cache, InodeId parent_id, std::string name) {
  return [&database, &cache, parent_id, name = std::move(name)]() -> Result<Install> {
    BOOST_OUTCOME_TRY(auto row, database.Get(EntryKey(parent_id, name)));
    return Install([&cache, parent_id, name, row = std::move(row)] {
      if (row) return cache.InstallEntry(parent_id, name, *row);
      cache.InstallAbsentEntry(parent_id, name);
      return Ok();
    });
  };
}

Load LoadPage(const Database& database, Cache& cache, const Node& directory, std::string after, size_t limit) {
  // Rows of removed names do not count, and one more tells whether another page follows.
  const auto is_ahead = [&](const auto& absence) { return NameLess(after, absence.first); };
  const size_t row_limit = limit + std::ranges::count_if(directory.directory->absent, is_ahead) + 1;
  return [&database, &cache, id = directory.inode.id, after = std::move(after), row_limit]() -> Result<Install> {
    std::vector<EntryRow> rows;
    const auto add = [&](std::string_view key, std::string_view value) {
      rows.push_back({id, NameInEntryKey(key), std::string(value)});
      return rows.size() < row_limit;
    };
    BOOST_OUTCOME_TRY(database.Scan(EntryKey(id, after) + '\0', EntryKey(id + 1, ""), add));
    Directory::KnownRange range{.after = after};
    if (rows.size() == row_limit) range.last = rows.back().name;
    return Install([&cache, id, rows = std::move(rows), range = std::move(range)]() -> Result<> {
      BOOST_OUTCOME_TRY(InstallRows(cache, rows));
      cache.InstallKnownRange(id, range);
      return Ok();
    });
  };
}

Load LoadInode(const Database& database, Cache& cache, InodeId id) {
  return [&database, &cache, id]() -> Result<Install> {
    std::vector<EntryRow> rows;
    bool is_indexed = false;
    // A fold under way can break the chain or close it into a ring. What it changes is in the cache anyway.
    absl::flat_hash_set<InodeId> seen;
    for (InodeId step = id; step != kRootId && step != kLimboId && seen.insert(step).second;) {
      BOOST_OUTCOME_TRY(const auto place, database.Get(KeyOf(Table::kInodeIndex, step)));
      if (!place) break;
      is_indexed = true;
      Decoder in(*place);
      step = in.Number();
      const std::string_view name = in.Bytes();
      BOOST_OUTCOME_TRY(auto row, database.Get(EntryKey(step, name)));
      if (!row) break;
      rows.push_back({step, std::string(name), std::move(*row)});
    }
    std::ranges::reverse(rows);
    return Install([&cache, id, is_indexed, rows = std::move(rows)] {
      if (!is_indexed) cache.InstallAbsentId(id);
      return InstallRows(cache, rows);
    });
  };
}

Result<> LoadNow(const Load& load) {
  BOOST_OUTCOME_TRY(const Install install, load());
  return install();
}

}  // namespace sengi::namenode
