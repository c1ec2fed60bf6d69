#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/address.h"
#include "base/result.h"
#include "wire/rpc_frame.h"
#include "wire/socket.h"

namespace sengi::wire {

// 16 random bytes. With a call's number they name the call in the server's retry cache.
std::string NewClientId();

// The client's end of one RPC connection, for any number of threads. It has no thread of its own: whichever caller
// waits first reads the replies for all, so a lone caller pays for no switch. It never reconnects or resends.
class RpcConnection {
 public:
  struct Options {
    std::string protocol;
    std::string user;
    std::string client_id = NewClientId();
    std::chrono::milliseconds connect_timeout = std::chrono::seconds(20);
    std::chrono::milliseconds call_timeout = std::chrono::seconds(120);  // A call that takes longer breaks it.
  };

  static Result<std::shared_ptr<RpcConnection>> Connect(const HostPort& address, Options options);
  RpcConnection(Socket socket, Options options);

  // The outer error says that the connection is broken, and the call may or may not have run. The inner one is the
  // server's answer. No two calls in flight may have the same number.
  Result<Result<>> Exchange(int32_t number, int32_t retry_count, std::string_view method, const Message& request,
                            Message& response);
  // For callers that never resend, and so need not number their calls or tell the two errors apart.
  Result<> Call(std::string_view method, const Message& request, Message& response);

  // Fails the calls in flight and all later ones.
  void Close();
  [[nodiscard]] bool IsBroken();

 private:
  struct Waiter;
  using Lock = std::unique_lock<std::mutex>;

  void SendOutbox(Lock& lock);
  void Await(Lock& lock, Waiter& waiter);
  void ReadOneReply(Lock& lock);
  Result<std::string> ReceiveFrame();
  void BreakLocked(Error reason);

  const Options options_;
  Socket socket_;
  std::atomic<uint32_t> next_number_ = 0;

  std::mutex mutex_;
  std::string outbox_;
  std::vector<Waiter*> waiters_;  // Those without a reply.
  bool is_sending_ = false;
  bool is_reading_ = false;
  std::optional<Error> broken_;
};

}  // namespace sengi::wire
