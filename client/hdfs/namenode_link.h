#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/address.h"
#include "base/clock.h"
#include "base/result.h"
#include "client/hdfs/settings.h"
#include "wire/rpc_connection.h"

namespace sengi::client {

// Calls to whichever NameNode of a cluster is active, from any thread.
//
// A call is sent again, under the same ids, after a broken connection, a standby's refusal or a request to try later,
// so the NameNode's retry cache makes it take effect once. A lone NameNode that has never answered gets one try: the
// cluster is probably not started, and the user should hear that at once.
class NameNodeLink {
 public:
  NameNodeLink(std::vector<HostPort> addresses, std::string_view protocol, std::string user, const Settings& settings);

  Result<> Call(std::string_view method, const wire::Message& request, wire::Message& response);

  // For a call about `*path`, a field of the request. If the NameNode meets a symbolic link, this follows it, changes
  // the field and calls again.
  Result<> CallOnPath(std::string_view method, const wire::Message& request, std::string* path,
                      wire::Message& response);

  // Fails the calls in flight and all later ones.
  void Close();

 private:
  using Connection = std::shared_ptr<wire::RpcConnection>;

  Result<Connection> Connect(size_t& index);
  void GiveUpOn(const Connection& connection);
  bool ShouldRepeat(const Error& answer);
  [[nodiscard]] bool MayComeBack(const Error& failure) const;
  [[nodiscard]] Error Explain(const Error& failure, size_t index) const;

  const std::vector<HostPort> addresses_;
  const wire::RpcConnection::Options options_;
  const std::chrono::milliseconds retry_timeout_;
  std::atomic<uint32_t> next_call_ = 0;
  std::atomic<bool> has_answered_ = false;

  std::mutex connect_mutex_;  // Held while connecting, and taken before mutex_.
  std::mutex mutex_;
  Connection connection_;
  size_t current_ = 0;
  std::optional<Instant> last_seen_down_;
  bool is_closed_ = false;
};

}  // namespace sengi::client
