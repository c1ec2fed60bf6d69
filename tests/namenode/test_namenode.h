#pragma once

#include <gtest/gtest.h>

#include <atomic>
#include <deque>
#include <functional>
#include <map>
#include <thread>

#include "namenode/namenode.h"
#include "server/rpc_server.h"
#include "tests/support/simulated_datanode.h"
#include "tests/support/temporary_folder.h"
#include "wire/proto/admin.pb.h"
#include "wire/proto/attributes.pb.h"
#include "wire/proto/namespace.pb.h"
#include "wire/proto/writing.pb.h"

namespace sengi::namenode {

class ManualClock : public Clock {
 public:
  [[nodiscard]] Instant Now() const override { return Instant(Duration(elapsed_millis)); }
  [[nodiscard]] int64_t EpochMillis() const override { return 1'800'000'000'000 + elapsed_millis; }

  std::atomic<int64_t> elapsed_millis = 0;
};

// A real NameNode in this process, whose time passes only when the test says so, and a client of it.
class TestNameNode {
 public:
  ~TestNameNode() { Stop(); }

  Result<> Start();
  // Like a kill: nothing is folded or flushed.
  void Stop();
  Result<> Restart();
  // DataNodes that are connected keep up their heartbeats.
  void Pass(Duration time);
  // Runs `work` on the NameNode's thread.
  void Inside(const std::function<void(State&)>& work);

  SimulatedDataNode& AddDataNode(std::string rack = "");
  Result<> Join(SimulatedDataNode& node, std::span<const Block> holdings = {});
  // What its next poll would get, or nothing.
  cluster::AwaitCommandsResponse CommandsFor(SimulatedDataNode& node);

  template <class Response>
  Result<Response> Call(std::string_view method, const wire::Message& request) {
    Response response;
    BOOST_OUTCOME_TRY(Connection().Call(method, request, response));
    return response;
  }
  wire::RpcConnection& Connection();

  Result<> Mkdirs(const std::string& path, uint32_t mode = 0755);
  Result<InodeId> Create(const std::string& path, uint32_t replication = 1);
  Result<wire::LocatedBlockProto> AddBlock(const std::string& path, std::optional<Block> previous = {});
  Result<bool> Complete(const std::string& path, std::optional<Block> last = {});
  // A closed file of one block, which the DataNodes that were chosen have reported.
  Block Write(const std::string& path, uint64_t length, uint32_t replication = 1);
  Result<bool> Delete(const std::string& path, bool recursive = true);
  Result<> Rename(const std::string& from, const std::string& to);
  Result<std::optional<wire::HdfsFileStatusProto>> Stat(const std::string& path);
  std::vector<std::string> List(const std::string& path);
  wire::ContentSummaryProto Summary(const std::string& path);
  wire::LocatedBlocksProto Locate(const std::string& path);
  Result<bool> SetSafeMode(wire::SafeModeActionProto action);
  SimulatedDataNode& NodeOf(const wire::DatanodeInfoProto& info);

  [[nodiscard]] std::filesystem::path folder() const { return temporary_.path() / "name"; }
  [[nodiscard]] std::filesystem::path scratch() const { return temporary_.path(); }

  Config config;
  ManualClock clock;
  server::ClusterSecret secret{"a secret for tests"};
  HostPort address;
  std::string user = "hdfs";
  std::string client_name = "writer";
  std::deque<SimulatedDataNode> nodes;

 private:
  TemporaryFolder temporary_;
  std::unique_ptr<server::EventLoop> loop_;
  std::unique_ptr<NameNode> namenode_;
  std::unique_ptr<server::RpcServer> server_;
  std::thread thread_;
  std::map<std::string, std::shared_ptr<wire::RpcConnection>> connections_;
};

class NameNodeTest : public testing::Test {
 protected:
  void Start(std::initializer_list<std::pair<const char*, const char*>> settings = {}) {
    for (const auto& [key, value] : settings) nn.config.Set(key, value);
    const Result<> started = nn.Start();
    ASSERT_TRUE(started) << started.error().Message();
  }

  TestNameNode nn;
};

template <class T>
std::optional<Errc> CodeOf(const Result<T>& result) {
  return result ? std::nullopt : std::optional(result.error().code);
}

inline Block BlockOf(const wire::LocatedBlockProto& located, uint64_t length) {
  return {located.b().blockid(), located.b().generationstamp(), length};
}

void NameBlock(const Block& block, wire::ExtendedBlockProto& named);

}  // namespace sengi::namenode
