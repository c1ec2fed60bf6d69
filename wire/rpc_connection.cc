#include "wire/rpc_connection.h"

#include <sys/random.h>

#include <algorithm>
#include <condition_variable>

#include "base/endian.h"

namespace sengi::wire {

struct RpcConnection::Waiter {
  int32_t number = 0;
  std::condition_variable wake;
  bool is_asleep = false;
  bool is_answered = false;
  std::optional<Error> error;
  std::string frame;
  size_t body_offset = 0;
  size_t body_bytes = 0;
};

std::string NewClientId() {
  std::string id(kClientIdBytes, '\0');
  Invariant(getrandom(id.data(), id.size(), 0) == static_cast<ssize_t>(id.size()), "the kernel gives random bytes");
  return id;
}

Result<std::shared_ptr<RpcConnection>> RpcConnection::Connect(const HostPort& address, Options options) {
  BOOST_OUTCOME_TRY(Socket socket, Socket::Connect(address, options.connect_timeout));
  return std::make_shared<RpcConnection>(std::move(socket), std::move(options));
}

RpcConnection::RpcConnection(Socket socket, Options options)
    : options_(std::move(options)), socket_(std::move(socket)) {
  socket_.SetTimeout(options_.call_timeout);
  AppendGreeting(outbox_, options_.client_id, options_.protocol, options_.user);
}

Result<Result<>> RpcConnection::Exchange(int32_t number, int32_t retry_count, std::string_view method,
                                         const Message& request, Message& response) {
  std::string frame;
  AppendCall(frame, {options_.client_id, number, retry_count}, options_.protocol, method, request);
  Waiter waiter{.number = number};
  {
    Lock lock(mutex_);
    if (broken_) return outcome::failure(*broken_);
    outbox_ += frame;
    waiters_.push_back(&waiter);
    SendOutbox(lock);
    Await(lock, waiter);
    if (!waiter.is_answered) return outcome::failure(*broken_);
  }
  if (waiter.error) return outcome::success(Result<>(std::move(*waiter.error)));
  const std::string_view body = std::string_view(waiter.frame).substr(waiter.body_offset, waiter.body_bytes);
  return outcome::success(ParseMessage(body, response));
}

Result<> RpcConnection::Call(std::string_view method, const Message& request, Message& response) {
  const auto number = static_cast<int32_t>(next_number_++ & INT32_MAX);
  BOOST_OUTCOME_TRY(Result<> answer, Exchange(number, 0, method, request, response));
  return answer;
}

void RpcConnection::Close() {
  const Lock lock(mutex_);
  BreakLocked({Errc::kCancelled, "The connection was closed"});
}

bool RpcConnection::IsBroken() {
  const Lock lock(mutex_);
  return broken_.has_value();
}

// Calls that arrive during a send go out together in the next one.
void RpcConnection::SendOutbox(Lock& lock) {
  if (is_sending_) return;
  is_sending_ = true;
  while (!outbox_.empty() && !broken_) {
    const std::string bytes = std::exchange(outbox_, {});
    lock.unlock();
    const Result<> sent = socket_.Send(bytes);
    // A server that refuses a caller says why before it closes, so the reader reports the failure.
    if (!sent) socket_.Shutdown();
    lock.lock();
  }
  is_sending_ = false;
}

void RpcConnection::Await(Lock& lock, Waiter& waiter) {
  const auto deadline = std::chrono::steady_clock::now() + options_.call_timeout;
  while (!waiter.is_answered && !broken_) {
    if (options_.call_timeout.count() > 0 && std::chrono::steady_clock::now() > deadline) {
      BreakLocked({Errc::kTimedOut});
    } else if (is_reading_) {
      waiter.is_asleep = true;
      waiter.wake.wait(lock);
      waiter.is_asleep = false;
    } else {
      ReadOneReply(lock);
    }
  }
  if (is_reading_) return;
  // The one that is still sending cannot take over the reading.
  const auto heir = std::ranges::find_if(waiters_, &Waiter::is_asleep);
  if (heir != waiters_.end()) (*heir)->wake.notify_one();
}

void RpcConnection::ReadOneReply(Lock& lock) {
  is_reading_ = true;
  lock.unlock();
  Result<std::string> frame = ReceiveFrame();
  Result<ReplyFrame> parsed = frame ? ParseReply(frame.value()) : frame.error();
  lock.lock();
  is_reading_ = false;
  if (!parsed) return BreakLocked(parsed.error());

  ReplyFrame& reply = parsed.value();
  if (reply.is_fatal) return BreakLocked(*reply.error);
  const auto found = std::ranges::find(waiters_, reply.call_id, &Waiter::number);
  if (found == waiters_.end()) return BreakLocked({Errc::kIo, "The server answered a call that was not made"});
  Waiter& waiter = **found;
  waiters_.erase(found);
  waiter.is_answered = true;
  waiter.error = std::move(reply.error);
  if (!waiter.error) {
    waiter.body_offset = reply.body.data() - frame.value().data();
    waiter.body_bytes = reply.body.size();
    waiter.frame = std::move(frame.value());
  }
  waiter.wake.notify_one();
}

Result<std::string> RpcConnection::ReceiveFrame() {
  char prefix[kFrameLengthBytes];
  BOOST_OUTCOME_TRY(socket_.Receive(prefix));
  if (std::string_view(prefix, sizeof(prefix)) == "HTTP") {
    return Error{Errc::kNoSuchProtocol, "This is a web port, not an RPC port"};
  }
  const size_t length = LoadBigEndian<uint32_t>(prefix);
  if (length > kMaxFrameBytes) return Error{Errc::kNoSuchProtocol, "The answer is not Hadoop RPC"};
  std::string frame(length, '\0');
  BOOST_OUTCOME_TRY(socket_.Receive(frame));
  return frame;
}

void RpcConnection::BreakLocked(Error reason) {
  if (broken_) return;
  broken_ = std::move(reason);
  socket_.Shutdown();
  for (Waiter* waiter : std::exchange(waiters_, {})) waiter->wake.notify_one();
}

}  // namespace sengi::wire
