#include "datanode/cluster/namenode_link.h"

#include <algorithm>
#include <thread>

#include "base/account.h"
#include "datanode/cluster/reporter.h"
#include "server/log.h"
#include "wire/proto/cluster.pb.h"

namespace sengi::datanode {
namespace {

using namespace std::chrono_literals;
using server::ClusterRole;

// Well above the 10 s for which the NameNode holds awaitCommands.
constexpr auto kCallTimeout = 30s;
constexpr auto kConnectTimeout = 2s;
// The wait before the next attempt is a tenth of the time without a session, within these bounds.
constexpr auto kShortestRetryWait = 2ms;
constexpr auto kLongestRetryWait = 500ms;
// Both daemons start at once, so a moment without the NameNode is no news.
constexpr auto kQuietTime = 1s;

bool IsRefusal(const Error& error) { return error.code == Errc::kAccessDenied || error.code == Errc::kUnsupported; }

void Describe(const Advertisement& self, cluster::RegisterRequest& request) {
  cluster::Peer& peer = *request.mutable_self();
  peer.set_ip_address(self.ip_address);
  peer.set_host_name(self.host_name);
  peer.set_transfer_port(self.transfer_port);
  peer.set_ipc_port(self.ipc_port);
  peer.set_http_port(self.http_port);
  request.set_rack(self.rack);
}

}  // namespace

NameNodeLink::NameNodeLink(const NodeParts& parts, HostPort namenode, server::ClusterSecret secret, Observer observer)
    : parts_(parts),
      address_(std::move(namenode)),
      secret_(std::move(secret)),
      observer_(std::move(observer)),
      commands_(parts) {}

NameNodeLink::~NameNodeLink() {
  const std::lock_guard lock(mutex_);
  is_stopping_ = true;
  if (connection_) connection_->Close();
  parts_.reports.Wake();
}

void NameNodeLink::Start(Advertisement self) {
  self_ = std::move(self);
  away_since_ = SystemClock().Now();
  sessions_.Start([this] { return Attempt(); });
}

Routine::Rest NameNodeLink::Attempt() {
  const Error ending = RunSession().error();
  parts_.reports.SetCollecting(false);
  {
    const std::lock_guard lock(mutex_);
    is_registered_ = false;
    if (connection_) std::exchange(connection_, nullptr)->Close();
    if (is_stopping_) return kLongestRetryWait;
  }
  if (IsRefusal(ending) && !has_ever_reported_) {
    observer_.on_refused(ending);
    return kLongestRetryWait;
  }
  const Routine::Rest away = SystemClock().Now() - away_since_;
  const bool is_news = ending.code != Errc::kUnreachable || away > kQuietTime;
  if (is_news && std::exchange(last_complaint_, ending.Message()) != ending.Message()) {
    server::LogWarning("No session with the NameNode at {}, trying again: {}", address_.ToString(), ending.Message());
  }
  return std::clamp<Routine::Rest>(away / 10, kShortestRetryWait, kLongestRetryWait);
}

Result<> NameNodeLink::RunSession() {
  BOOST_OUTCOME_TRY(const std::shared_ptr<wire::RpcConnection> namenode, Connect());
  BOOST_OUTCOME_TRY(const std::chrono::milliseconds heartbeat_interval, Join(*namenode));
  is_registered_ = true;
  parts_.reports.SetCollecting(true);
  Reporter reporter(parts_, *namenode, heartbeat_interval);
  BOOST_OUTCOME_TRY(reporter.SendFullReport());
  server::LogInfo("Registered with the NameNode at {}, with {} replicas", address_.ToString(),
                  parts_.store.table().size());
  last_complaint_.clear();
  has_ever_reported_ = true;
  observer_.on_reported();

  const std::jthread listener([&] { AwaitCommands(namenode); });
  Result<> ended = reporter.KeepReporting();
  namenode->Close();
  away_since_ = SystemClock().Now();
  return ended;
}

Result<std::shared_ptr<wire::RpcConnection>> NameNodeLink::Connect() {
  BOOST_OUTCOME_TRY(std::shared_ptr<wire::RpcConnection> namenode,
                    wire::RpcConnection::Connect(address_, {.protocol = std::string(server::kClusterProtocol),
                                                            .user = LoginName(),
                                                            .connect_timeout = kConnectTimeout,
                                                            .call_timeout = kCallTimeout}));
  const std::lock_guard lock(mutex_);
  if (is_stopping_) return Error{Errc::kCancelled};
  connection_ = namenode;
  return namenode;
}

// Returns the heartbeat interval.
Result<std::chrono::milliseconds> NameNodeLink::Join(wire::RpcConnection& namenode) {
  cluster::HelloRequest hello;
  hello.set_protocol_version(server::kClusterProtocolVersion);
  hello.set_nonce(server::RandomBytes(server::kNonceBytes));
  cluster::HelloResponse answer;
  if (const Result<> greeted = namenode.Call("hello", hello, answer); !greeted) {
    if (greeted.error().code != Errc::kNoSuchProtocol) return greeted.error();
    return Fail(Errc::kUnsupported, "The server at {} is not a Sengi NameNode", address_.ToString());
  }
  if (!secret_.IsProof(answer.proof(), ClusterRole::kNameNode, hello.nonce(), answer.nonce())) {
    return Fail(Errc::kAccessDenied,
                "The NameNode at {} has another cluster secret. Copy its file sengi.cluster.secret.file to this host",
                address_.ToString());
  }
  BOOST_OUTCOME_TRY(AdoptCluster(answer.cluster_id()));
  parts_.quarantine.ReleaseAll();

  cluster::RegisterRequest request;
  request.set_proof(secret_.Proof(ClusterRole::kDataNode, hello.nonce(), answer.nonce()));
  request.set_cluster_id(answer.cluster_id());
  Describe(self_, request);
  request.mutable_self()->set_uuid(parts_.store.folders().label().datanode_uuid);
  DescribeLoad(parts_, *request.mutable_load());
  const HistoryMark newest = parts_.history.NewestIn(answer.cluster_id());
  request.mutable_newest_seen()->set_run(newest.run);
  request.mutable_newest_seen()->set_sequence(newest.sequence);
  cluster::RegisterResponse response;
  BOOST_OUTCOME_TRY(namenode.Call("register", request, response));
  return std::chrono::milliseconds(answer.heartbeat_interval_ms());
}

Result<> NameNodeLink::AdoptCluster(const std::string& cluster_id) {
  FolderSet& folders = parts_.store.folders();
  const std::string& own_id = folders.label().cluster_id;
  // A folder that is away may hold replicas too.
  if (!own_id.empty() && own_id != cluster_id &&
      (parts_.store.table().size() > 0 || folders.Totals().failed_folders > 0)) {
    return Fail(
        Errc::kAccessDenied,
        "Incompatible clusterIDs: {} holds blocks of {}, but the NameNode at {} serves {}. The blocks are kept. "
        "Start the NameNode on the folder that they belong to, restore it from namespace.backup with `hdfs "
        "namenode -restore`, or move the data folder away to begin afresh",
        folders.folders().front()->root().native(), own_id, address_.ToString(), cluster_id);
  }
  BOOST_OUTCOME_TRY(folders.JoinCluster(cluster_id));
  parts_.transfers.tokens.SetCluster(cluster_id);
  return Ok();
}

void NameNodeLink::AwaitCommands(const std::shared_ptr<wire::RpcConnection>& namenode) {
  for (cluster::AwaitCommandsResponse commands;
       namenode->Call("awaitCommands", cluster::AwaitCommandsRequest(), commands);) {
    commands_.Start(commands, namenode);
  }
  namenode->Close();
  parts_.reports.Wake();
}

Result<PeerSockets::Directory> NameNodeLink::ListPeers() {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<wire::RpcConnection> namenode = is_registered_ ? connection_ : nullptr;
  lock.unlock();
  if (!namenode) return Error{Errc::kUnreachable};
  cluster::ListPeersResponse response;
  BOOST_OUTCOME_TRY(namenode->Call("listPeers", cluster::ListPeersRequest(), response));
  PeerSockets::Directory directory;
  for (const cluster::Peer& peer : response.peers()) {
    directory[{peer.ip_address(), static_cast<uint16_t>(peer.transfer_port())}] = peer.host_name();
  }
  return directory;
}

}  // namespace sengi::datanode
