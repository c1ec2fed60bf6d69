#include "client/hdfs/session.h"

#include <unistd.h>

#include "base/endian.h"
#include "wire/proto/writing.pb.h"

namespace sengi::client {
namespace {

// Well within a lease's soft limit of a minute, and within a DataNode's patience, which is the socket timeout.
std::chrono::milliseconds KeepAlivePeriod(const Settings& settings) {
  constexpr std::chrono::milliseconds kLongest = std::chrono::seconds(15);
  const auto quarter = settings.socket_timeout / 4;
  return quarter.count() > 0 ? std::min(quarter, kLongest) : kLongest;
}

std::string NewClientName() {
  return fmt::format("DFSClient_SENGI_{:016x}_{}", LoadBigEndian<uint64_t>(wire::NewClientId().data()), getpid());
}

// If it fails, the next period tries again, and a writer learns of a lost lease from its own next call.
void RenewLease(Session& session) {
  wire::RenewLeaseRequestProto request;
  wire::RenewLeaseResponseProto response;
  request.set_clientname(session.client_name);
  std::ignore = session.namenode.Call("renewLease", request, response);
}

}  // namespace

Session::Session(const Settings& settings, const std::vector<HostPort>& namenodes, const std::string& user)
    : settings(settings),
      user(user),
      client_name(NewClientName()),
      namenode(namenodes, wire::kClientProtocol, user, settings),
      datanodes(this->settings),
      keeper(KeepAlivePeriod(settings), [this] { RenewLease(*this); }) {}

Session::~Session() { namenode.Close(); }

void Session::FillHeader(wire::BaseHeaderProto& header, const wire::LocatedBlockProto& block) {
  *header.mutable_block() = block.b();
  *header.mutable_token() = block.blocktoken();
}

void Session::FillHeader(wire::ClientOperationHeaderProto& header, const wire::LocatedBlockProto& block) const {
  FillHeader(*header.mutable_baseheader(), block);
  header.set_clientname(client_name);
}

}  // namespace sengi::client
