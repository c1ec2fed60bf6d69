#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "base/address.h"
#include "base/clock.h"
#include "wire/socket.h"

namespace sengi::datanode {

// Connections to the other DataNodes. A client names a pipeline's members, so only addresses that the NameNode lists
// are dialled. For any thread.
class PeerSockets {
 public:
  // From the numeric transfer address of each registered DataNode to its host name.
  using Directory = std::map<HostPort, std::string>;

  PeerSockets(const Clock& clock, bool dials_host_names, std::function<Result<Directory>()> ask_namenode)
      : clock_(clock), dials_host_names_(dials_host_names), ask_namenode_(std::move(ask_namenode)) {}

  Result<wire::Socket> Connect(const HostPort& address, std::chrono::milliseconds timeout);
  // Keeps a connection whose op has ended well, for the next one.
  void Recycle(const HostPort& address, wire::Socket socket);
  // Closes those that have waited too long.
  void Prune();

 private:
  struct Spare {
    HostPort address;
    wire::Socket socket;
    Instant since;
  };

  Result<std::string> HostNameOf(const HostPort& address);
  wire::Socket TakeSpare(const HostPort& address);

  const Clock& clock_;
  const bool dials_host_names_;
  const std::function<Result<Directory>()> ask_namenode_;

  std::mutex mutex_;
  Directory directory_;
  Instant asked_at_;
  std::vector<Spare> spares_;
};

}  // namespace sengi::datanode
