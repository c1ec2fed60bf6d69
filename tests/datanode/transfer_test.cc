#include <gtest/gtest.h>
#include <openssl/evp.h>

#include <thread>

#include "base/endian.h"
#include "datanode/transfer/messages.h"
#include "datanode/transfer/packets.h"
#include "datanode/transfer/transfer_server.h"
#include "tests/datanode/store_fixture.h"

namespace sengi::datanode {
namespace {

using namespace std::chrono_literals;
using server::BlockAccess;
using Write = wire::OpWriteBlockProto;
using Replies = std::vector<int>;

// A DataNode's data port and store, without a NameNode.
struct Node {
  explicit Node(const PeerSockets::Directory& directory)
      : peers(SystemClock(), false, [&directory] { return directory; }) {
    tokens.SetCluster("CID-test");
    address = port.Listen(Config(), {"localhost", 0}).value();
    thread = std::jthread([this] { loop.Run(); });
  }
  ~Node() { loop.Stop(); }

  TemporaryFolder folder;
  FaultyDisk disk;
  std::unique_ptr<ReplicaStore> store = ReplicaStore::Open(disk, SystemClock(), {folder.path()}).value();
  TokenKeeper tokens{server::ClusterSecret("the secret"), SystemClock()};
  PeerSockets peers;
  TransferContext context{*store, tokens, peers, {}, [](auto&&...) {}};
  server::EventLoop loop;
  TransferServer port{loop, context};
  HostPort address;
  std::jthread thread;
};

class TransferTest : public testing::Test {
 protected:
  static constexpr uint64_t kBlock = 77;

  TransferTest() {
    for (auto& node : nodes_) node.emplace(directory_);
    for (auto& node : nodes_) directory_[node->address] = "localhost";
    Reconnect();
  }

  void Reconnect() { socket_ = wire::Socket::Connect(nodes_[0]->address, 20s).value(); }
  ReplicaStore& store(size_t node = 0) { return *nodes_.at(node)->store; }

  void Address(wire::BaseHeaderProto& header, BlockAccess access, uint64_t stamp = 1) {
    header.mutable_block()->set_poolid("pool");
    header.mutable_block()->set_blockid(kBlock);
    header.mutable_block()->set_generationstamp(stamp);
    ASSERT_TRUE(nodes_[0]->tokens.Sign(header, access));
  }

  template <class Request>
  Request ClientRequest(BlockAccess access, const std::vector<HostPort>& targets = {}) {
    Request request;
    request.mutable_header()->set_clientname("test");
    Address(*request.mutable_header()->mutable_baseheader(), access);
    if constexpr (requires { request.add_targets(); }) {
      for (const HostPort& target : targets) {
        wire::DatanodeIDProto& id = *request.add_targets()->mutable_id();
        id.set_ipaddr(target.host);
        id.set_xferport(target.port);
        id.set_hostname("");
        id.set_datanodeuuid("");
        id.set_infoport(0);
        id.set_ipcport(0);
      }
    }
    return request;
  }

  Write WriteRequest(const std::vector<HostPort>& targets = {},
                     Write::BlockConstructionStage stage = Write::PIPELINE_SETUP_CREATE, uint64_t new_stamp = 0,
                     uint64_t least = 0, uint64_t most = 0) {
    auto request = ClientRequest<Write>(BlockAccess::kWrite, targets);
    request.set_stage(stage);
    request.set_pipelinesize(0);
    request.set_minbytesrcvd(least);
    request.set_maxbytesrcvd(most);
    request.set_latestgenerationstamp(new_stamp);
    wire::FillChecksumProto(*request.mutable_requestedchecksum(), {});
    return request;
  }

  wire::OpReadBlockProto ReadRequest(uint64_t offset, uint64_t length) {
    auto request = ClientRequest<wire::OpReadBlockProto>(BlockAccess::kRead);
    request.set_offset(offset);
    request.set_len(length);
    return request;
  }

  static std::string Encode(wire::Op op, const wire::Message& request) {
    std::string bytes;
    wire::AppendOp(bytes, op, request);
    return bytes;
  }

  template <class Message = wire::BlockOpResponseProto>
  Message Receive() {
    Message message;
    EXPECT_EQ(Outcome(socket_.ReceiveDelimited(message)), "ok");
    return message;
  }

  wire::BlockOpResponseProto Ask(wire::Op op, const wire::Message& request) {
    EXPECT_TRUE(socket_.Send(Encode(op, request)));
    return Receive();
  }

  wire::Status Begin(const Write& request) { return Ask(wire::Op::kWriteBlock, request).status(); }

  void Send(wire::PacketHeader header, std::string_view data = {}, bool is_spoilt = false) {
    std::string crcs = CrcsOf(data);
    if (is_spoilt) crcs.back() ^= 1;
    header.data_bytes = data.size();
    header.checksum_bytes = crcs.size();
    EXPECT_TRUE(SendPacket(socket_, {header, {.data = data, .crcs = crcs}}));
  }

  Replies Exchange(const wire::PacketHeader& header, std::string_view data = {}) {
    Send(header, data);
    return Ack();
  }

  Replies Ack() {
    ack_ = Receive<wire::PipelineAckProto>();
    return {ack_.reply().begin(), ack_.reply().end()};
  }

  // From the chunk's boundary on.
  std::string Read(uint64_t offset, uint64_t length) {
    const auto info = Ask(wire::Op::kReadBlock, ReadRequest(offset, length)).readopchecksuminfo();
    EXPECT_EQ(info.chunkoffset(), offset / 512 * 512);
    std::string data;
    PacketReceiver receiver(socket_, {});
    for (int64_t seqno = 0;; ++seqno) {
      const Packet packet = receiver.Receive().value();
      EXPECT_EQ(std::pair(packet.header.seqno, packet.header.offset),
                std::pair(seqno, info.chunkoffset() + data.size()));
      EXPECT_EQ(packet.header.is_last, packet.bytes.data.empty());
      if (packet.header.is_last) return data;
      data += packet.bytes.data;
    }
  }

  std::vector<HostPort> Others() { return {nodes_[1]->address, nodes_[2]->address}; }

  const Replies kAllWell{wire::SUCCESS, wire::SUCCESS, wire::SUCCESS};
  const std::string data_ = Bytes(1'000'000);
  PeerSockets::Directory directory_;
  std::array<std::optional<Node>, 3> nodes_;
  wire::Socket socket_;
  wire::PipelineAckProto ack_;
};

TEST_F(TransferTest, WritesThroughAPipelineAndReadsOnTheSameConnection) {
  ASSERT_TRUE(socket_.Send(Encode(wire::Op::kWriteBlock, WriteRequest(Others()))));
  int64_t seqno = 0;
  for (size_t offset = 0; offset < data_.size(); offset += 65536) Send({offset, seqno++}, data_.substr(offset, 65536));
  Send({.offset = data_.size(), .seqno = seqno, .is_last = true});
  ASSERT_EQ(Receive().status(), wire::SUCCESS);
  for (int64_t acked = 0; acked <= seqno; ++acked) {
    ASSERT_EQ(Ack(), kAllWell);
    ASSERT_EQ(ack_.seqno(), acked);
  }
  for (size_t node = 0; node < 3; ++node) {
    EXPECT_TRUE(store(node).table().Require(kBlock, 1).value().is_finalized());
    EXPECT_TRUE(Contents(store(node), kBlock).value() == data_);
  }

  EXPECT_TRUE(Read(0, data_.size()) == data_);
  wire::ClientReadStatusProto status;
  status.set_status(wire::CHECKSUM_OK);
  ASSERT_TRUE(SendMessage(socket_, status));
  EXPECT_TRUE(Read(600, 500) == data_.substr(512, 1024));
  std::this_thread::sleep_for(50ms);  // The connection goes back to the event loop.
  EXPECT_TRUE(Read(data_.size() - 1, 1) == data_.substr(data_.size() / 512 * 512));
  EXPECT_EQ(Ask(wire::Op::kReadBlock, ReadRequest(2, INT64_MAX)).status(), wire::ERROR);
}

TEST_F(TransferTest, AcksHeartbeatsAndShowsReadersWhatIsAcked) {
  ASSERT_EQ(Begin(WriteRequest(Others())), wire::SUCCESS);
  EXPECT_EQ(Exchange({0, 0}, data_.substr(0, 700)), kAllWell);
  EXPECT_EQ(Exchange({0, wire::kHeartbeatSeqno}), kAllWell);
  EXPECT_EQ(ack_.seqno(), wire::kHeartbeatSeqno);
  EXPECT_EQ(nodes_[2]->disk.file_syncs, 0);
  EXPECT_EQ(Exchange({.offset = 512, .seqno = 1, .sync = true}, data_.substr(512, 400)), kAllWell);
  for (size_t node = 0; node < 3; ++node) {
    EXPECT_EQ(store(node).table().Require(kBlock, 1).value().visible_length, 912);
    EXPECT_GT(nodes_.at(node)->disk.file_syncs, 0);
  }
}

TEST_F(TransferTest, NeverAcksASpoiltPacket) {
  ASSERT_EQ(Begin(WriteRequest(Others())), wire::SUCCESS);
  Send({}, "data", /*is_spoilt=*/true);
  EXPECT_EQ(Ack(), Replies{wire::ERROR_CHECKSUM});
  EXPECT_EQ(Contents(store(), kBlock).value(), "");
}

TEST_F(TransferTest, NamesTheDataNodeWhoseDiskIsFull) {
  ASSERT_EQ(Begin(WriteRequest(Others())), wire::SUCCESS);
  nodes_[2]->disk.write_error = ErrorFromErrno(ENOSPC);
  EXPECT_EQ(Exchange({}, "data"), (Replies{wire::SUCCESS, wire::SUCCESS, wire::ERROR}));
  EXPECT_EQ(ack_.sengimessage(), "No space left on device");
}

TEST_F(TransferTest, RecoversFromTheLossOfADataNodeWithAReplacement) {
  ASSERT_EQ(Begin(WriteRequest({nodes_[1]->address})), wire::SUCCESS);
  ASSERT_EQ(Exchange({0, 0}, data_.substr(0, 700)).size(), 2);
  nodes_[1].reset();
  EXPECT_EQ(Exchange({512, 1}, data_.substr(512, 1000)), (Replies{wire::SUCCESS, wire::ERROR}));

  Reconnect();
  const std::vector<HostPort> spare{nodes_[2]->address};
  ASSERT_EQ(
      Ask(wire::Op::kTransferBlock, ClientRequest<wire::OpTransferBlockProto>(BlockAccess::kWrite, spare)).status(),
      wire::SUCCESS);
  EXPECT_FALSE(store(2).table().Require(kBlock, 1).value().is_finalized());
  ASSERT_EQ(Begin(WriteRequest(spare, Write::PIPELINE_SETUP_STREAMING_RECOVERY, 2, 700, 1512)), wire::SUCCESS);
  EXPECT_EQ(Exchange({512, 1}, data_.substr(512, 1000)), (Replies{wire::SUCCESS, wire::SUCCESS}));

  Reconnect();
  ASSERT_EQ(Begin(WriteRequest(spare, Write::PIPELINE_CLOSE_RECOVERY, 3, 1512, 1512)), wire::SUCCESS);
  for (const size_t node : {0, 2}) {
    EXPECT_TRUE(store(node).table().Require(kBlock, 3).value().is_finalized());
    EXPECT_EQ(Contents(store(node), kBlock).value(), data_.substr(0, 1512));
  }
}

TEST_F(TransferTest, RecoversAWriteWithoutAReplicaOnlyIfNothingWasAcked) {
  EXPECT_EQ(Begin(WriteRequest({}, Write::PIPELINE_SETUP_STREAMING_RECOVERY, 2, 1, 4)), wire::ERROR);
  Reconnect();
  ASSERT_EQ(Begin(WriteRequest({}, Write::PIPELINE_SETUP_STREAMING_RECOVERY, 2, 0, 4)), wire::SUCCESS);
  EXPECT_EQ(Exchange({}, "data"), Replies{wire::SUCCESS});
  EXPECT_EQ(store().table().Require(kBlock, 2).value().length, 4);
}

TEST_F(TransferTest, ADataNodeWhoseDiskStallsBlamesItselfAndNotTheNext) {
  for (auto& node : nodes_) node->context.settings.stall_timeout = 500ms;
  nodes_[0]->disk.while_syncing = [] { std::this_thread::sleep_for(1s); };
  ASSERT_EQ(Begin(WriteRequest({nodes_[1]->address})), wire::SUCCESS);
  ASSERT_EQ(Exchange({.sync = true}, "data").size(), 2);
  EXPECT_EQ(Exchange({4, 1}, "more"), Replies{wire::ERROR});
}

TEST_F(TransferTest, NamesTheFirstBadLink) {
  const std::vector<HostPort> targets = Others();
  nodes_[2].reset();
  EXPECT_EQ(Ask(wire::Op::kWriteBlock, WriteRequest(targets)).firstbadlink(), targets[1].ToString());
}

TEST_F(TransferTest, ForwardsOnlyToRegisteredDataNodes) {
  directory_.erase(nodes_[1]->address);
  const auto ack = Ask(wire::Op::kWriteBlock, WriteRequest(Others()));
  EXPECT_EQ(ack.message(), nodes_[1]->address.ToString() + " is not a registered DataNode");
  EXPECT_EQ(store(1).table().size(), 0);
}

TEST_F(TransferTest, TakesNoCopyOnAWritersToken) {
  Write copy = WriteRequest({});
  copy.set_stage(Write::TRANSFER_FINALIZED);
  EXPECT_EQ(Begin(copy), wire::ERROR_ACCESS_TOKEN);
}

TEST_F(TransferTest, ChecksTheTokenOfEveryOp) {
  ASSERT_TRUE(Put(store(), {kBlock, 1}, "data"));
  const auto expect_refusal = [&](wire::Op op, const wire::Message& request) {
    Reconnect();
    EXPECT_EQ(Ask(op, request).status(), wire::ERROR_ACCESS_TOKEN) << static_cast<int>(op);
  };
  auto read = ReadRequest(0, 4);
  read.mutable_header()->mutable_baseheader()->clear_token();
  expect_refusal(wire::Op::kReadBlock, read);
  wire::OpBlockChecksumProto checksum;
  Address(*checksum.mutable_header(), BlockAccess::kRead);
  checksum.mutable_header()->mutable_block()->set_blockid(kBlock + 1);
  expect_refusal(wire::Op::kBlockChecksum, checksum);
  for (const auto stage : {Write::PIPELINE_SETUP_APPEND, Write::TRANSFER_FINALIZED}) {
    Write write = WriteRequest({}, stage, 2, 4, 4);
    Address(*write.mutable_header()->mutable_baseheader(), BlockAccess::kRead);
    expect_refusal(wire::Op::kWriteBlock, write);
  }
  expect_refusal(wire::Op::kTransferBlock, ClientRequest<wire::OpTransferBlockProto>(BlockAccess::kRead, Others()));
}

TEST_F(TransferTest, ChecksumsABlockOrItsPrefixInBothWays) {
  ASSERT_TRUE(Put(store(), {kBlock, 1}, data_));
  for (const size_t length : {data_.size(), size_t{1024}, size_t{777}}) {
    wire::OpBlockChecksumProto request;
    Address(*request.mutable_header(), BlockAccess::kRead);
    request.mutable_header()->mutable_block()->set_numbytes(length);
    const std::string crcs = CrcsOf(data_.substr(0, length));
    std::string md5(16, '\0');
    EVP_Digest(crcs.data(), crcs.size(), reinterpret_cast<unsigned char*>(md5.data()), nullptr, EVP_md5(), nullptr);
    EXPECT_EQ(Ask(wire::Op::kBlockChecksum, request).checksumresponse().blockchecksum(), md5);

    request.mutable_blockchecksumoptions()->set_blockchecksumtype(wire::COMPOSITE_CRC);
    const auto answer = Ask(wire::Op::kBlockChecksum, request).checksumresponse();
    EXPECT_EQ(LoadBigEndian<uint32_t>(answer.blockchecksum().data()),
              Crc(ChecksumType::kCrc32c, data_.substr(0, length)));
    EXPECT_EQ(answer.blockchecksumoptions().blockchecksumtype(), wire::COMPOSITE_CRC);
  }
}

TEST_F(TransferTest, RefusesShortCircuitReadsInTheWayThatJavaUnderstands) {
  EXPECT_EQ(Ask(wire::Op::kRequestShortCircuitDescriptors, ReadRequest(0, 0)).status(), wire::ERROR_UNSUPPORTED);
  Reconnect();
  ASSERT_TRUE(socket_.Send(Encode(wire::Op::kRequestShortCircuitMemory, ReadRequest(0, 0))));
  EXPECT_EQ(Receive<wire::ShortCircuitShmResponseProto>().status(), wire::ERROR_UNSUPPORTED);
}

TEST_F(TransferTest, ARequestThatTricklesInHoldsNoWorker) {
  ASSERT_TRUE(Put(store(), {kBlock, 1}, "data"));
  const std::string request = Encode(wire::Op::kReadBlock, ReadRequest(0, 4));
  for (const auto& [start, count] : {std::pair(0, 2), {2, 1}, {3, 10}}) {
    ASSERT_TRUE(socket_.Send(request.substr(start, count)));
    std::this_thread::sleep_for(10ms);
    EXPECT_EQ(nodes_[0]->context.active_count, 0);
  }
  ASSERT_TRUE(socket_.Send(request.substr(13)));
  EXPECT_EQ(Receive().status(), wire::SUCCESS);
}

TEST_F(TransferTest, AnswersNonsenseWithAnError) {
  using namespace std::string_view_literals;
  for (const std::string_view nonsense : {"GET / HTTP/1.1\r\n"sv, "\0\x1cQ\xff\xff\xff\x7f"sv, "\0\x1cP\x02zz"sv}) {
    Reconnect();
    ASSERT_TRUE(socket_.Send(nonsense));
    EXPECT_EQ(Receive().status(), wire::ERROR);
  }
}

}  // namespace
}  // namespace sengi::datanode
