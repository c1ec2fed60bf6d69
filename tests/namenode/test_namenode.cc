#include "tests/namenode/test_namenode.h"

#include <future>

#include "namenode/preparation.h"
#include "server/log.h"

namespace sengi::namenode {

void NameBlock(const Block& block, wire::ExtendedBlockProto& named) {
  named.set_poolid("");
  named.set_blockid(block.id);
  named.set_generationstamp(block.stamp);
  named.set_numbytes(block.length);
}

Result<> TestNameNode::Start() {
  BOOST_OUTCOME_TRY(server::OpenLog(scratch() / "log", false));
  // Calls are held until a deadline that only Pass() brings, so a test that wants them held says so.
  if (!config.IsSet("sengi.namenode.hold-limit")) config.Set("sengi.namenode.hold-limit", "0");
  if (!config.IsSet("sengi.namenode.backup.interval")) config.Set("sengi.namenode.backup.interval", "0");
  BOOST_OUTCOME_TRY(Settings settings, Settings::FromConfig(config));
  BOOST_OUTCOME_TRY(Storage storage, OpenOrFormat(folder(), settings));
  loop_ = std::make_unique<server::EventLoop>();
  BOOST_OUTCOME_TRY(namenode_, NameNode::Start(std::move(storage),
                                               {.settings = std::move(settings),
                                                .folder = folder(),
                                                .secret = secret,
                                                .clock = &clock,
                                                .post = [this](Job job) { loop_->Post(std::move(job)); },
                                                .on_failure = [](const Error& error) { FAIL() << error.Message(); },
                                                .reload_config = [this] { return config; }}));
  server_ = std::make_unique<server::RpcServer>(*loop_, config, *namenode_);
  BOOST_OUTCOME_TRY(address, server_->Listen({"127.0.0.1", 0}, "the test's address"));
  thread_ = std::thread([this] { loop_->Run(); });
  return Ok();
}

void TestNameNode::Stop() {
  if (thread_.joinable()) {
    loop_->Stop();
    thread_.join();
  }
  connections_.clear();
  for (SimulatedDataNode& node : nodes) node.Disconnect();
  server_ = nullptr;
  namenode_ = nullptr;
  loop_ = nullptr;
}

Result<> TestNameNode::Restart() {
  Stop();
  return Start();
}

void TestNameNode::Inside(const std::function<void(State&)>& work) {
  std::promise<void> done;
  loop_->Post([&] {
    work(namenode_->state());
    done.set_value();
  });
  done.get_future().wait();
}

void TestNameNode::Pass(Duration time) {
  constexpr Duration kStep = 5 * Uptime::kTickInterval;
  for (Duration passed{}; passed < time; passed += kStep) {
    for (SimulatedDataNode& node : nodes) {
      if (node.IsConnected()) EXPECT_TRUE(node.Heartbeat());
    }
    clock.elapsed_millis += kStep.count();
    Inside([this](State&) { namenode_->Tick(); });
  }
  Inside([](State&) {});  // After what the last tick posted.
}

SimulatedDataNode& TestNameNode::AddDataNode(std::string rack) {
  SimulatedDataNode& node = nodes.emplace_back(static_cast<int>(nodes.size()), std::move(rack));
  EXPECT_TRUE(Join(node));
  return node;
}

Result<> TestNameNode::Join(SimulatedDataNode& node, std::span<const Block> holdings) {
  BOOST_OUTCOME_TRY(node.Register(address, secret));
  return node.Report(holdings, cluster::FINALIZED, true);
}

cluster::AwaitCommandsResponse TestNameNode::CommandsFor(SimulatedDataNode& node) {
  bool has_commands = false;
  Inside([](State&) {});
  Inside([&](State& state) {
    const DataNode& known = *state.cluster.nodes.ByUuid(node.uuid());
    has_commands = known.commands.ByteSizeLong() > 0 || (!known.deletions.empty() && !state.history.IsInDoubt());
  });
  return has_commands ? node.AwaitCommands().value() : cluster::AwaitCommandsResponse();
}

wire::RpcConnection& TestNameNode::Connection() {
  std::shared_ptr<wire::RpcConnection>& connection = connections_[user];
  if (!connection) {
    connection = wire::RpcConnection::Connect(address, {.protocol = std::string(wire::kClientProtocol),
                                                        .user = user,
                                                        .call_timeout = std::chrono::seconds(30)})
                     .value();
  }
  return *connection;
}

Result<> TestNameNode::Mkdirs(const std::string& path, uint32_t mode) {
  wire::MkdirsRequestProto request;
  request.set_src(path);
  request.mutable_masked()->set_perm(mode);
  request.set_createparent(true);
  BOOST_OUTCOME_TRY(Call<wire::MkdirsResponseProto>("mkdirs", request));
  return Ok();
}

Result<InodeId> TestNameNode::Create(const std::string& path, uint32_t replication) {
  wire::CreateRequestProto request;
  request.set_src(path);
  request.mutable_masked()->set_perm(0644);
  request.set_clientname(client_name);
  request.set_createflag(wire::CREATE);
  request.set_createparent(true);
  request.set_replication(replication);
  request.set_blocksize(1 << 20);
  BOOST_OUTCOME_TRY(const auto response, Call<wire::CreateResponseProto>("create", request));
  return response.fs().fileid();
}

Result<wire::LocatedBlockProto> TestNameNode::AddBlock(const std::string& path, std::optional<Block> previous) {
  wire::AddBlockRequestProto request;
  request.set_src(path);
  request.set_clientname(client_name);
  if (previous) NameBlock(*previous, *request.mutable_previous());
  BOOST_OUTCOME_TRY(const auto response, Call<wire::AddBlockResponseProto>("addBlock", request));
  return response.block();
}

Result<bool> TestNameNode::Complete(const std::string& path, std::optional<Block> last) {
  wire::CompleteRequestProto request;
  request.set_src(path);
  request.set_clientname(client_name);
  if (last) NameBlock(*last, *request.mutable_last());
  BOOST_OUTCOME_TRY(const auto response, Call<wire::CompleteResponseProto>("complete", request));
  return response.result();
}

Block TestNameNode::Write(const std::string& path, uint64_t length, uint32_t replication) {
  EXPECT_TRUE(Create(path, replication));
  const wire::LocatedBlockProto located = AddBlock(path).value();
  const Block block = BlockOf(located, length);
  for (const wire::DatanodeInfoProto& info : located.locs()) EXPECT_TRUE(NodeOf(info).Report({&block, 1}));
  EXPECT_TRUE(Complete(path, block).value());
  return block;
}

Result<bool> TestNameNode::Delete(const std::string& path, bool recursive) {
  wire::DeleteRequestProto request;
  request.set_src(path);
  request.set_recursive(recursive);
  BOOST_OUTCOME_TRY(const auto response, Call<wire::DeleteResponseProto>("delete", request));
  return response.result();
}

Result<> TestNameNode::Rename(const std::string& from, const std::string& to) {
  wire::Rename2RequestProto request;
  request.set_src(from);
  request.set_dst(to);
  request.set_overwritedest(true);
  BOOST_OUTCOME_TRY(Call<wire::Rename2ResponseProto>("rename2", request));
  return Ok();
}

Result<std::optional<wire::HdfsFileStatusProto>> TestNameNode::Stat(const std::string& path) {
  wire::GetFileInfoRequestProto request;
  request.set_src(path);
  BOOST_OUTCOME_TRY(const auto response, Call<wire::GetFileInfoResponseProto>("getFileInfo", request));
  return response.has_fs() ? std::optional(response.fs()) : std::nullopt;
}

std::vector<std::string> TestNameNode::List(const std::string& path) {
  std::vector<std::string> names;
  wire::GetListingRequestProto request;
  request.set_src(path);
  request.set_needlocation(false);
  for (bool has_more = true; has_more;) {
    request.set_startafter(names.empty() ? "" : names.back());
    const auto listing = Call<wire::GetListingResponseProto>("getListing", request).value().dirlist();
    EXPECT_TRUE(names.empty() || !listing.partiallisting().empty());
    for (const wire::HdfsFileStatusProto& status : listing.partiallisting()) names.push_back(status.path());
    has_more = listing.remainingentries() > 0;
  }
  return names;
}

wire::ContentSummaryProto TestNameNode::Summary(const std::string& path) {
  wire::GetContentSummaryRequestProto request;
  request.set_path(path);
  return Call<wire::GetContentSummaryResponseProto>("getContentSummary", request).value().summary();
}

wire::LocatedBlocksProto TestNameNode::Locate(const std::string& path) {
  wire::GetBlockLocationsRequestProto request;
  request.set_src(path);
  request.set_offset(0);
  request.set_length(INT64_MAX);
  return Call<wire::GetBlockLocationsResponseProto>("getBlockLocations", request).value().locations();
}

Result<bool> TestNameNode::SetSafeMode(wire::SafeModeActionProto action) {
  wire::SetSafeModeRequestProto request;
  request.set_action(action);
  BOOST_OUTCOME_TRY(const auto response, Call<wire::SetSafeModeResponseProto>("setSafeMode", request));
  return response.result();
}

SimulatedDataNode& TestNameNode::NodeOf(const wire::DatanodeInfoProto& info) {
  return *std::ranges::find(nodes, info.id().datanodeuuid(), &SimulatedDataNode::uuid);
}

}  // namespace sengi::namenode
