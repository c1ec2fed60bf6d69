#include "datanode/transfer/peer_sockets.h"

#include <algorithm>

namespace sengi::datanode {
namespace {

constexpr std::chrono::seconds kDirectoryLife{60};
constexpr std::chrono::seconds kSpareLife{3};
constexpr size_t kMostSpares = 128;

}  // namespace

Result<std::string> PeerSockets::HostNameOf(const HostPort& address) {
  std::unique_lock lock(mutex_);
  if (!directory_.contains(address) || clock_.Now() - asked_at_ > kDirectoryLife) {
    asked_at_ = clock_.Now();
    lock.unlock();
    Result<Directory> fresh = ask_namenode_();
    lock.lock();
    // While the NameNode is away, the last list serves.
    if (fresh) directory_ = std::move(fresh).value();
  }
  const auto entry = directory_.find(address);
  if (entry == directory_.end())
    return Fail(Errc::kAccessDenied, "{} is not a registered DataNode", address.ToString());
  return entry->second;
}

wire::Socket PeerSockets::TakeSpare(const HostPort& address) {
  const std::lock_guard lock(mutex_);
  for (auto spare = spares_.rbegin(); spare != spares_.rend(); ++spare) {
    // One that has something to read has been closed.
    if (spare->address != address || spare->socket.IsReadable()) continue;
    wire::Socket socket = std::move(spare->socket);
    spares_.erase(std::next(spare).base());
    return socket;
  }
  return {};
}

Result<wire::Socket> PeerSockets::Connect(const HostPort& address, std::chrono::milliseconds timeout) {
  BOOST_OUTCOME_TRY(const std::string host_name, HostNameOf(address));
  if (wire::Socket spare = TakeSpare(address)) {
    spare.SetTimeout(timeout);
    return spare;
  }
  Result<wire::Socket> socket =
      wire::Socket::Connect({dials_host_names_ ? host_name : address.host, address.port}, timeout);
  if (socket) return socket;
  return Fail(socket.error().code, "Cannot reach the DataNode {}: {}", address.ToString(), socket.error().Message());
}

void PeerSockets::Recycle(const HostPort& address, wire::Socket socket) {
  const std::lock_guard lock(mutex_);
  if (spares_.size() >= kMostSpares) spares_.erase(spares_.begin());
  spares_.push_back({address, std::move(socket), clock_.Now()});
}

void PeerSockets::Prune() {
  const std::lock_guard lock(mutex_);
  std::erase_if(spares_, [now = clock_.Now()](const Spare& spare) { return now - spare.since > kSpareLife; });
}

}  // namespace sengi::datanode
