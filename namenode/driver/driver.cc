#include "namenode/driver/driver.h"

#include "namenode/driver/quotas.h"
#include "wire/rpc_frame.h"

namespace sengi::namenode {
namespace {

// A path has up to 1,000 levels, each perhaps a load. Far more mean that the tables contradict each other.
constexpr uint32_t kMostLoadsInVain = 10000;
// Held calls look again this often, which covers their deadlines and whatever has no topic.
constexpr uint64_t kTicksPerRecheck = 3;
constexpr uint64_t kTicksPerExpiry = 100;

}  // namespace

Driver::Driver(State& state, DurableReplies& replies, Poster post)
    : state_(state), replies_(replies), post_(std::move(post)), callers_(state.settings, state.uptime) {}

void Driver::Handle(const Method& method, const server::RpcCall& call, server::RpcReply reply) {
  Call first{.method = &method, .reply = std::move(reply)};
  if (method.is_at_most_once && call.client_id.size() == wire::kClientIdBytes && call.call_id >= 0) {
    // The user is part of the key, so that nobody gets another's answer by taking the same ids.
    key_.client_id.assign(call.client_id).append(first.reply.caller().user);
    key_.call_id = call.call_id;
    first.key = std::move(key_);
  }
  first.progress.waits_until = state_.uptime.Now() + state_.settings.hold_limit;
  Run(first, call.request, nullptr);
  if (first.key) key_ = std::move(*first.key);
}

void Driver::Start(Task task, std::function<void(Result<>)> done) {
  post_([this, call = std::make_shared<Call>(Call{.task = std::move(task), .done = std::move(done)})] {
    RunAgain(call);
  });
}

void Driver::RunAgain(const Deferred& call) {
  // Its client may have sent it again on a new connection and moved on.
  if (call->method != nullptr && !call->reply.IsConnected()) return;
  Run(*call, call->request, call);
}

void Driver::Run(Call& call, std::string_view request, Deferred deferred) {
  const server::RpcCaller* remote = call.method == nullptr ? nullptr : &call.reply.caller();
  const Caller* caller = remote == nullptr ? &callers_.self() : callers_.Find(remote->user);
  changes_.clear();
  response_.clear();
  Txn txn(state_, caller == nullptr ? callers_.self() : *caller,
          remote == nullptr ? std::string_view() : remote->peer.ip, call.progress, changes_);
  Result<> result = caller == nullptr ? txn.LoadFirst(callers_.LoadGroups(remote->user)) : Execute(call, request, txn);

  const bool is_deferred = txn.deferral() != Txn::Deferral::kNone;
  if (result || (is_deferred && txn.deferral() != Txn::Deferral::kLoad)) {
    if (Result<> committed = Commit(call, txn); !committed) {
      Record(call, txn, committed);
      return Finish(call, txn.observed(), std::move(committed));
    }
  }
  if (!is_deferred) {
    if (call.progress.has_committed) txn.SeeEverything();
    Record(call, txn, result);
    return Finish(call, txn.observed(), std::move(result));
  }
  if (!deferred) {
    deferred = std::make_shared<Call>(std::move(call));
    deferred->request = request;
  }
  Defer(std::move(deferred), txn);
}

Result<> Driver::Execute(Call& call, std::string_view request, Txn& txn) {
  if (call.method == nullptr) return state_.safe_mode.IsOn() ? Error{Errc::kSafeMode} : call.task(txn);
  if (call.key) {
    RetryCache::Lookup earlier = state_.space.retry_cache().Find(*call.key);
    if (earlier.load) return txn.LoadFirst(std::move(earlier.load));
    if (earlier.answer) {
      response_ = std::move(*earlier.answer);
      call.key.reset();
      txn.SeeEverything();
      return Ok();
    }
  }
  return call.method->run(*call.method, txn, request, response_);
}

Result<> Driver::Commit(Call& call, Txn& txn) {
  if (changes_.empty()) return Ok();
  if (Result<> fits = CheckQuotas(state_.space.cache(), changes_); !fits) {
    txn.SeeEverything();
    return fits;
  }
  state_.space.Commit(changes_);
  if (call.key && txn.deferral() == Txn::Deferral::kNone) state_.space.RememberAnswer(*call.key, response_);
  call.progress.has_committed = true;
  return Ok();
}

void Driver::Defer(Deferred call, Txn& txn) {
  if (txn.deferral() == Txn::Deferral::kHandOver) {
    Record(*call, txn, Ok());
    txn.answerer()(std::move(call->reply));
  } else if (txn.deferral() == Txn::Deferral::kWait) {
    held_[txn.topic()].push_back(std::move(call));
  } else if (txn.deferral() == Txn::Deferral::kYield) {
    call->progress.loads_in_vain = 0;
    post_([this, call] { RunAgain(call); });
  } else if (++call->progress.loads_in_vain > kMostLoadsInVain) {
    Finish(*call, 0, Fail(Errc::kCorrupt, "The namespace is damaged, or sengi.namenode.cache.inodes is too small"));
  } else {
    state_.space.Start(txn.TakeLoad(), [this, call](Result<> loaded) {
      loaded ? RunAgain(call) : Finish(*call, 0, std::move(loaded));
    });
  }
}

void Driver::Record(const Call& call, const Txn& txn, const Result<>& result) {
  if (call.method == nullptr) return;
  Tally& tally = tallies_[call.method];
  ++tally.calls;
  tally.failures += result ? 0 : 1;
  if (audit_log_) audit_log_->Record(*call.method, txn, result);
}

void Driver::Finish(Call& call, Sequence observed, Result<> result) {
  if (call.method == nullptr) {
    call.done(std::move(result));
  } else if (result) {
    replies_.Send(std::move(call.reply), observed, response_);
  } else {
    replies_.Fail(std::move(call.reply), observed, std::move(result).error());
  }
}

void Driver::Wake(Topic topic) {
  if (held_.empty()) return;
  std::vector<Deferred> woken;
  if (topic == kEveryTopic) {
    for (auto& [held_topic, calls] : std::exchange(held_, {})) woken.insert(woken.end(), calls.begin(), calls.end());
  } else if (auto calls = held_.extract(topic)) {
    woken = std::move(calls.mapped());
  }
  if (woken.empty()) return;
  post_([this, woken = std::move(woken)] {
    for (const Deferred& call : woken) RunAgain(call);
  });
}

void Driver::Tick() {
  if (audit_log_) audit_log_->Flush();
  if (++ticks_ % kTicksPerRecheck == 0) Wake(kEveryTopic);
  if (ticks_ % kTicksPerExpiry == 0) callers_.Expire();
}

}  // namespace sengi::namenode
