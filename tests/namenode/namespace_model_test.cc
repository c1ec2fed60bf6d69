// Random calls against a plain map, with a cache and folds so small that every path through them is taken.
#include <random>

#include "tests/namenode/test_namenode.h"

namespace sengi::namenode {
namespace {

using namespace std::chrono_literals;

struct Entry {
  bool is_directory = true;
  uint64_t length = 0;
  InodeId id = kNoInode;
};

std::string ParentOf(const std::string& path) { return path.substr(0, path.rfind('/')); }
bool IsBelow(const std::string& path, const std::string& directory) { return path.starts_with(directory + "/"); }

// One client's part of the namespace.
class Model {
 public:
  Model(TestNameNode& nn, std::string root, unsigned seed) : nn_(nn), root_(std::move(root)), random_(seed) {
    EXPECT_TRUE(nn_.Mkdirs(root_));
    entries_[root_] = {};
  }

  void Step() {
    const std::string path = AnyPath();
    const unsigned choice = random_() % 20;
    if (choice < 9) return Make(path, choice < 4);
    if (choice < 13) return Rename(AnyExisting(), path);
    if (choice < 14) return Delete(AnyExisting());
    Check(choice < 17 ? AnyExisting() : path);
  }

  void CheckAll() {
    for (const auto& [path, entry] : entries_) Check(path);
    for (const InodeId id : deleted_ids_) EXPECT_EQ(CodeOf(nn_.Stat(ById(id))), Errc::kNotFound);
  }

  [[nodiscard]] size_t CountFiles() const {
    return std::ranges::count(entries_, false, [](const auto& entry) { return entry.second.is_directory; });
  }

 private:
  static std::string ById(InodeId id) { return fmt::format("/.reserved/.inodes/{}", id); }

  std::string AnyExisting() { return std::next(entries_.begin(), random_() % entries_.size())->first; }
  std::string AnyPath() {
    constexpr const char* kNames[] = {"a", "b", "ab", "Z", "é", "c d", "0", "~", "e", "f", "g", "h"};
    const std::string base = AnyExisting();
    return (entries_[base].is_directory ? base : ParentOf(base)) + "/" + kNames[random_() % std::size(kNames)];
  }

  void Make(const std::string& path, bool is_directory) {
    if (entries_.contains(path)) {
      EXPECT_EQ(CodeOf(nn_.Create(path)), Errc::kAlreadyExists);
    } else if (is_directory) {
      EXPECT_TRUE(nn_.Mkdirs(path));
      entries_[path] = {};
    } else {
      const uint64_t length = 1 + random_() % 1000;
      nn_.Write(path, length);
      entries_[path] = {false, length, nn_.Stat(path).value()->fileid()};
    }
  }

  std::map<std::string, Entry> Extract(const std::string& path) {
    std::map<std::string, Entry> subtree;
    std::erase_if(entries_, [&](const auto& entry) {
      return (entry.first == path || IsBelow(entry.first, path)) && subtree.insert(entry).second;
    });
    return subtree;
  }

  void Delete(const std::string& path) {
    if (path == root_) return;
    EXPECT_TRUE(nn_.Delete(path).value());
    for (const auto& [gone, entry] : Extract(path)) {
      if (entry.id != kNoInode) deleted_ids_.push_back(entry.id);
    }
  }

  void Rename(const std::string& from, const std::string& to) {
    const bool can_replace =
        !entries_.contains(to) || (entries_[to].is_directory == entries_[from].is_directory && ChildrenOf(to).empty());
    const bool is_valid = from != to && !IsBelow(to, from) && can_replace;
    ASSERT_EQ(nn_.Rename(from, to).has_value(), is_valid) << from << " to " << to;
    if (!is_valid) return;
    for (const auto& [path, entry] : Extract(from)) entries_[to + path.substr(from.size())] = entry;
  }

  std::vector<std::string> ChildrenOf(const std::string& directory) {
    std::vector<std::string> names;
    for (const auto& [path, entry] : entries_) {
      if (ParentOf(path) == directory) names.push_back(path.substr(directory.size() + 1));
    }
    std::ranges::sort(names, NameLess);
    return names;
  }

  void Check(const std::string& path) {
    SCOPED_TRACE(path);
    const auto found = entries_.find(path);
    if (found != entries_.end() && !found->second.is_directory) {
      EXPECT_EQ(nn_.Stat(ById(found->second.id)).value()->length(), found->second.length);
    }
    ASSERT_EQ(nn_.Stat(path).value().has_value(), found != entries_.end());
    if (found == entries_.end() || !found->second.is_directory) return;
    EXPECT_EQ(nn_.List(path), ChildrenOf(path));
    Usage expected{.directories = 1};
    for (const auto& [below, entry] : entries_) {
      if (IsBelow(below, path))
        expected = expected + Usage{!entry.is_directory, entry.is_directory, int64_t(entry.length)};
    }
    const wire::ContentSummaryProto summary = nn_.Summary(path);
    EXPECT_EQ(summary.filecount(), expected.files);
    EXPECT_EQ(summary.directorycount(), expected.directories);
    EXPECT_EQ(summary.length(), expected.length_bytes);
  }

  TestNameNode& nn_;
  std::string root_;
  std::mt19937 random_;
  std::map<std::string, Entry> entries_;
  std::vector<InodeId> deleted_ids_;
};

class NamespaceModelTest : public NameNodeTest, public testing::WithParamInterface<unsigned> {};

TEST_P(NamespaceModelTest, AgreesWithAMapThroughEvictionsFoldsAndRestarts) {
  Start({{"sengi.namenode.cache.inodes", "32"},
         {"sengi.namenode.fold.rows", GetParam() % 2 == 0 ? "8" : "500"},
         {"dfs.ls.limit", "3"}});
  SimulatedDataNode& node = nn.AddDataNode();
  std::deque<Model> models;
  for (unsigned i = 0; i < 3; ++i) models.emplace_back(nn, fmt::format("/{}", i), 10 * GetParam() + i);
  for (int round = 0; round < 5 && !HasFailure(); ++round) {
    {
      std::vector<std::jthread> clients;
      for (Model& model : models) {
        clients.emplace_back([&model] {
          for (int step = 0; step < 120; ++step) model.Step();
        });
      }
    }
    ASSERT_TRUE(nn.Restart());
    ASSERT_TRUE(nn.Join(node));
    for (Model& model : models) model.CheckAll();
  }

  // Once the deleted trees are freed, each file that is left has its one block, and no other block remains.
  for (bool is_freed = false; !is_freed;) {
    nn.Pass(1s);
    nn.Inside([&](State& state) {
      is_freed = state.space.cache().Cached(kLimboId)->directory->child_count == 0 &&
                 state.space.Durable() == state.space.Latest();
    });
  }
  ASSERT_TRUE(nn.Restart());
  ASSERT_TRUE(nn.Join(node));
  size_t files = 0;
  for (const Model& model : models) files += model.CountFiles();
  nn.Inside([&](State& state) { EXPECT_EQ(state.cluster.blocks.size(), files); });
}

INSTANTIATE_TEST_SUITE_P(Seeds, NamespaceModelTest, testing::Range(1U, 5U));

}  // namespace
}  // namespace sengi::namenode
