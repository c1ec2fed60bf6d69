#include <rapidcheck/gtest.h>

#include "tests/namenode/test_namenode.h"

namespace sengi::namenode {
namespace {

using namespace std::chrono_literals;
using Action = RecoveryPlan::Action;
using RecoveryTest = NameNodeTest;

// Plays the DataNode's part in one recovery, with a replica of this length.
void TakePart(TestNameNode& nn, SimulatedDataNode& node, const Block& replica) {
  const cluster::AwaitCommandsResponse freezing = nn.CommandsFor(node);
  ASSERT_EQ(freezing.freezes_size(), 1);
  cluster::ReportRequest report;
  cluster::FrozenReplica& frozen = *report.add_frozen();
  frozen.set_block_id(replica.id);
  frozen.set_recovery_stamp(freezing.freezes(0).recovery_stamp());
  frozen.set_generation_stamp(replica.stamp);
  frozen.set_length(replica.length);
  frozen.set_state(cluster::WRITING);
  ASSERT_TRUE(node.Report(report));
  const cluster::AwaitCommandsResponse finalizing = nn.CommandsFor(node);
  ASSERT_EQ(finalizing.finalizes_size(), 1);
  const Block recovered{replica.id, finalizing.finalizes(0).recovery_stamp(), finalizing.finalizes(0).length()};
  EXPECT_GT(recovered.stamp, replica.stamp);
  ASSERT_TRUE(node.Report({&recovered, 1}));
  nn.Inside([](State&) {});
}

TEST_F(RecoveryTest, AnotherClientTakesAFileOnlyAfterTheSoftLimit) {
  Start();
  SimulatedDataNode& node = nn.AddDataNode();
  ASSERT_TRUE(nn.Create("/f"));
  const Block block = BlockOf(nn.AddBlock("/f").value(), 77);
  nn.client_name = "second";
  nn.Pass(59s);
  EXPECT_EQ(CodeOf(nn.Create("/f")), Errc::kAlreadyBeingCreated);
  nn.Pass(2s);
  EXPECT_EQ(CodeOf(nn.Create("/f")), Errc::kRecoveryInProgress);
  nn.client_name = "writer";
  EXPECT_EQ(CodeOf(nn.Complete("/f", block)), Errc::kLeaseExpired);
  TakePart(nn, node, block);
  EXPECT_FALSE(nn.Locate("/f").underconstruction());
  EXPECT_EQ(nn.Locate("/f").filelength(), 77);
}

TEST_F(RecoveryTest, RenewalAndAPausedNameNodeKeepALease) {
  Start({{"dfs.namenode.lease-hard-limit-sec", "5"}});
  ASSERT_TRUE(nn.Create("/f"));
  wire::RenewLeaseRequestProto renewal;
  renewal.set_clientname(nn.client_name);
  nn.Pass(4s);
  ASSERT_TRUE(nn.Call<wire::RenewLeaseResponseProto>("renewLease", renewal));
  nn.clock.elapsed_millis += Duration(1h).count();
  nn.Pass(4s);
  EXPECT_TRUE(nn.Locate("/f").underconstruction());
  nn.Pass(2s);
  EXPECT_FALSE(nn.Locate("/f").underconstruction());
}

TEST_F(RecoveryTest, ARecoveryWaitsForItsDataNodeAndOutlivesARestart) {
  Start({{"dfs.namenode.lease-hard-limit-sec", "1"}});
  SimulatedDataNode& node = nn.AddDataNode();
  ASSERT_TRUE(nn.Create("/f"));
  const Block block = BlockOf(nn.AddBlock("/f").value(), 5);
  node.Disconnect();
  nn.Pass(20s);
  EXPECT_TRUE(nn.Locate("/f").underconstruction());
  nn.config.Set("dfs.namenode.lease-hard-limit-sec", "1000");
  ASSERT_TRUE(nn.Restart());
  ASSERT_TRUE(nn.Join(node));
  TakePart(nn, node, block);
  EXPECT_EQ(nn.Locate("/f").filelength(), 5);
}

TEST_F(RecoveryTest, ACommandThatGetsNoAnswerIsGivenAgain) {
  Start({{"dfs.namenode.lease-hard-limit-sec", "1"}});
  SimulatedDataNode& node = nn.AddDataNode();
  ASSERT_TRUE(nn.Create("/f"));
  const Block block = BlockOf(nn.AddBlock("/f").value(), 5);
  nn.Pass(2s);
  ASSERT_EQ(nn.CommandsFor(node).freezes_size(), 1);
  nn.Pass(4s);
  TakePart(nn, node, block);
  EXPECT_EQ(nn.Locate("/f").filelength(), 5);
}

TEST_F(RecoveryTest, ABlockIsNotDroppedWhileItsFolderMayComeBack) {
  Start({{"dfs.namenode.lease-hard-limit-sec", "1"}});
  SimulatedDataNode& node = nn.AddDataNode();
  ASSERT_TRUE(nn.Create("/f"));
  const Block block = BlockOf(nn.AddBlock("/f").value(), 5);
  node.registration.mutable_load()->set_failed_folders(1);
  nn.Pass(2s);
  cluster::ReportRequest report;
  report.add_frozen()->set_block_id(block.id);
  report.mutable_frozen(0)->set_recovery_stamp(nn.CommandsFor(node).freezes(0).recovery_stamp());
  report.mutable_frozen(0)->set_state(cluster::ABSENT);
  ASSERT_TRUE(node.Report(report));
  nn.Pass(4s);
  TakePart(nn, node, block);
  EXPECT_EQ(nn.Locate("/f").filelength(), 5);
}

TEST_F(RecoveryTest, AFileClosesOnceItsOnlyDataNodeWasWiped) {
  Start({{"dfs.namenode.lease-hard-limit-sec", "1"}});
  nn.AddDataNode();
  ASSERT_TRUE(nn.Create("/f"));
  ASSERT_TRUE(nn.AddBlock("/f"));
  nn.nodes[0].Disconnect();
  SimulatedDataNode& wiped = nn.nodes.emplace_back(0);
  wiped.registration.mutable_self()->set_uuid("new");
  ASSERT_TRUE(nn.Join(wiped));
  nn.Pass(3s);
  EXPECT_FALSE(nn.Locate("/f").underconstruction());
}

TEST_F(RecoveryTest, AWriterWhoMakesUpAStampDisturbsNobodyElse) {
  Start();
  SimulatedDataNode& node = nn.AddDataNode();
  ASSERT_TRUE(nn.Create("/f"));
  const Block forged{nn.AddBlock("/f").value().b().blockid(), UINT64_MAX, 5};
  ASSERT_TRUE(node.Report({&forged, 1}));
  EXPECT_LT(nn.Write("/other", 1).stamp, 2000);
}

TEST_F(RecoveryTest, AClientsNameIsOfNoUseToAnotherUser) {
  Start();
  ASSERT_TRUE(nn.Mkdirs("/secret", 0700));
  wire::FsyncRequestProto request;
  request.set_fileid(nn.Create("/secret/plans").value());
  request.set_src("/guess");
  request.set_client(nn.client_name);
  nn.user = "ann";
  const Error error = nn.Call<wire::FsyncResponseProto>("fsync", request).error();
  EXPECT_EQ(error.code, Errc::kLeaseExpired);
  EXPECT_EQ(error.detail.find("plans"), std::string::npos);
}

TEST(RecoveryPlan, AReplicaThatARestartLeftShortCutsNoOther) {
  const FrozenAnswer answers[] = {{1, 10, 5, cluster::INTERRUPTED}, {2, 10, 90, cluster::INTERRUPTED}};
  const RecoveryPlan plan = PlanRecovery({1, 10, 0}, {}, answers, false);
  EXPECT_EQ(plan.length, 90);
  EXPECT_EQ(plan.nodes, NodeNumbers{2});
}

RC_GTEST_PROP(RecoveryPlan, KeepsEveryAcknowledgedByteOnEveryNodeThatItKeeps, ()) {
  const uint64_t acknowledged = *rc::gen::inRange<uint64_t>(1, 50);
  const Block block{1, 10, *rc::gen::inRange<uint64_t>(0, acknowledged + 1)};
  std::vector<FrozenAnswer> answers;
  for (NodeNumber node = 1, count = *rc::gen::inRange<NodeNumber>(1, 5); node <= count; ++node) {
    answers.push_back({node, 10, acknowledged + *rc::gen::inRange<uint64_t>(0, 9),
                       *rc::gen::element(cluster::WRITING, cluster::INTERRUPTED)});
  }
  answers.push_back({9, 9, *rc::gen::inRange<uint64_t>(1, 99), cluster::FINALIZED});  // From before the last pipeline.
  const RecoveryPlan plan = PlanRecovery(block, {}, answers, *rc::gen::arbitrary<bool>());
  RC_ASSERT(plan.action == Action::kFinalize);
  RC_ASSERT(plan.length >= acknowledged);
  RC_ASSERT(!plan.nodes.empty());
  for (const NodeNumber node : plan.nodes) RC_ASSERT(node != 9 && answers[node - 1].length >= plan.length);
}

TEST(RecoveryPlan, DropsABlockOnlyWhenNobodyCanHaveItsBytes) {
  const Block block{1, 10, 0};
  const FrozenAnswer absent[] = {{1, 0, 0, cluster::ABSENT}};
  EXPECT_EQ(PlanRecovery(block, {}, absent, true).action, Action::kWait);
  EXPECT_EQ(PlanRecovery(block, {}, absent, false).action, Action::kDropBlock);
  const FrozenAnswer empty[] = {{1, 10, 0, cluster::WRITING}};
  EXPECT_EQ(PlanRecovery(block, {}, empty, true).action, Action::kDropBlock);
}

TEST(RecoveryPlan, NeverShortensWhatWasClosedBeforeAnAppend) {
  const FrozenAnswer torn[] = {{1, 10, 60, cluster::INTERRUPTED}};
  const RecoveryPlan plan = PlanRecovery({1, 10, 100}, {.settled_length = 100}, torn, false);
  EXPECT_EQ(plan.action, Action::kGiveUp);
  EXPECT_EQ(plan.length, 100);
}

}  // namespace
}  // namespace sengi::namenode
