#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <list>
#include <memory>
#include <mutex>

#include "base/clock.h"
#include "base/file.h"
#include "web/http/connection.h"

namespace sengi::web {

// The open connections, and the threads that give them turns. For any thread.
//
// A connection that waits for its client has no thread. The threads all wait on one epoll set, and whichever gets an
// event serves it, so a request is never handed from thread to thread. They start on demand and end when idle.
class ConnectionPool : public std::enable_shared_from_this<ConnectionPool> {
 public:
  // Past either bound, the connections that have gone longest without progress are dropped.
  struct Limits {
    size_t connections = 0;
    size_t held_bytes = size_t{512} << 20;
    size_t threads = 64;
    // For the next request to arrive whole. A transfer may stand still for ten of these.
    std::chrono::milliseconds idle_timeout{};
  };

  ConnectionPool(const Limits& limits, Handler handler);

  void Add(Channel channel, server::Peer peer);
  // Returns how many connections there are.
  size_t DropOverdue();
  // Drops all. It does not wait for a thread that is stuck in a call to the cluster.
  void Stop();

 private:
  struct Slot;
  using Slots = std::list<Slot>;
  struct Slot {
    Slot(Channel channel, server::Peer peer, const Handler& handler)
        : connection(std::move(channel), std::move(peer), handler) {}

    Connection connection;
    Slots::iterator place;
    Instant deadline;
    size_t held_bytes = 0;
    bool is_busy = false;
    bool is_dropped = false;
  };

  void Work();
  Slot* AwaitTurn();
  void EndTurn(Slot& slot, const Connection::Turn& turn);
  bool Watch(Slot& slot, int operation, Wait wait) const;
  void StartThreadLocked();
  void DropLocked(Slot& slot);
  void EnforceLimitsLocked();

  const Limits limits_;
  const Handler handler_;
  const Descriptor events_;
  const Descriptor stop_signal_;

  std::mutex mutex_;
  std::condition_variable thread_ended_;
  Slots open_;     // The one that made progress last is last.
  Slots dropped_;  // Shut down, for a thread to close.
  size_t held_bytes_ = 0;
  size_t threads_ = 0;
  size_t idle_threads_ = 0;
  bool is_stopping_ = false;
};

}  // namespace sengi::web
