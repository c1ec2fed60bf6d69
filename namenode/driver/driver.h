#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "namenode/driver/audit_log.h"
#include "namenode/driver/callers.h"
#include "namenode/driver/durable_replies.h"
#include "namenode/driver/method.h"

namespace sengi::namenode {

// Runs operations, one at a time on the loop thread, so they need no locks. It owns what they all share: the caller's
// groups, the retry cache, quotas, the commit, running again those that had to wait, and the records of calls.
class Driver {
 public:
  using Task = std::function<Result<>(Txn&)>;
  struct Tally {
    uint64_t calls = 0;
    uint64_t failures = 0;
  };

  Driver(State& state, DurableReplies& replies, Poster post);

  void Handle(const Method& method, const server::RpcCall& call, server::RpcReply reply);
  // The NameNode's own work, as the superuser. Safe mode fails it.
  void Start(Task task, std::function<void(Result<>)> done);

  // Runs the calls that wait for the topic, once the present one has ended.
  void Wake(Topic topic);
  void Tick();

  void AuditTo(std::unique_ptr<AuditLog> log) { audit_log_ = std::move(log); }
  [[nodiscard]] const absl::flat_hash_map<const Method*, Tally>& tallies() const { return tallies_; }

 private:
  struct Call {
    // A client's.
    const Method* method = nullptr;
    server::RpcReply reply;
    std::string request;
    std::optional<CallKey> key;
    // The NameNode's.
    Task task;
    std::function<void(Result<>)> done;

    Progress progress;
  };
  using Deferred = std::shared_ptr<Call>;

  // `deferred` is null on a first run, when the call is on the stack and `request` is the connection's.
  void Run(Call& call, std::string_view request, Deferred deferred);
  void RunAgain(const Deferred& call);
  Result<> Execute(Call& call, std::string_view request, Txn& txn);
  Result<> Commit(Call& call, Txn& txn);
  void Defer(Deferred call, Txn& txn);
  void Record(const Call& call, const Txn& txn, const Result<>& result);
  void Finish(Call& call, Sequence observed, Result<> result);

  State& state_;
  DurableReplies& replies_;
  Poster post_;
  Callers callers_;
  absl::flat_hash_map<Topic, std::vector<Deferred>> held_;
  std::vector<Change> changes_;
  std::string response_;
  CallKey key_;
  uint64_t ticks_ = 0;
  absl::flat_hash_map<const Method*, Tally> tallies_;
  std::unique_ptr<AuditLog> audit_log_;
};

}  // namespace sengi::namenode
