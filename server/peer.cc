#include "server/peer.h"

#include <arpa/inet.h>
#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/tcp.h>
#include <unistd.h>

#include <cstring>

#include "base/account.h"
#include "base/file.h"
#include "server/ip_endpoint.h"

namespace sengi::server {
namespace {

void CopyAddress(const IpEndpoint& endpoint, std::span<__be32, 4> field) {
  const auto bytes = std::span(endpoint.address).last(endpoint.IsV4() ? 4 : 16);
  std::memcpy(field.data(), bytes.data(), bytes.size());
}

}  // namespace

std::optional<uid_t> OwnerOfLocalPeer(int socket) {
  const std::optional<IpEndpoint> remote = IpEndpoint::RemoteEndOf(socket);
  if (!remote) return std::nullopt;
  const IpEndpoint local = IpEndpoint::LocalEndOf(socket);

  struct {
    nlmsghdr header;
    inet_diag_req_v2 query;
  } request{};
  request.header = {.nlmsg_len = sizeof(request), .nlmsg_type = SOCK_DIAG_BY_FAMILY, .nlmsg_flags = NLM_F_REQUEST};
  request.query.sdiag_family = remote->IsV4() ? AF_INET : AF_INET6;
  request.query.sdiag_protocol = IPPROTO_TCP;
  request.query.idiag_states = ~0U;
  inet_diag_sockid& id = request.query.id;
  id.idiag_sport = htons(remote->port);
  id.idiag_dport = htons(local.port);
  CopyAddress(*remote, id.idiag_src);
  CopyAddress(local, id.idiag_dst);
  id.idiag_cookie[0] = id.idiag_cookie[1] = INET_DIAG_NOCOOKIE;

  thread_local Descriptor kernel;
  if (!kernel) kernel = Descriptor(::socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG));
  struct {
    nlmsghdr header;
    inet_diag_msg socket;
  } answer{};
  // The kernel has queued its answer by the time that send returns.
  if (::send(kernel.get(), &request, sizeof(request), 0) < 0 ||
      ::recv(kernel.get(), &answer, sizeof(answer), MSG_DONTWAIT) != sizeof(answer) ||
      answer.header.nlmsg_type != SOCK_DIAG_BY_FAMILY) {
    return std::nullopt;
  }
  // A socket that its owner has closed is reported as root's.
  if (answer.socket.idiag_state != TCP_ESTABLISHED || answer.socket.idiag_inode == 0) return std::nullopt;
  return answer.socket.idiag_uid;
}

bool MayTakeAnyName(const Peer& peer) { return !peer.is_local || peer.uid == 0U || peer.uid == ::geteuid(); }

Result<> CheckClaimedName(const Peer& peer, std::string_view user) {
  if (MayTakeAnyName(peer)) return Ok();
  if (!peer.uid) {
    return Fail(Errc::kAccessDenied, "Cannot tell which local user is calling as '{}': its socket is not open", user);
  }
  const std::string owner = UserNameOf(*peer.uid);
  if (owner == user || UserIdOf(std::string(user)) == peer.uid) return Ok();
  return Fail(Errc::kAccessDenied,
              "The local user '{}' may not call as '{}': only root and the cluster's owner may take another name",
              owner, user);
}

}  // namespace sengi::server
