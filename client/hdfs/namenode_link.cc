#include "client/hdfs/namenode_link.h"

#include "client/hdfs/backoff.h"
#include "client/hdfs/disk_full.h"
#include "client/uri.h"
#include "wire/proto/namespace.pb.h"

namespace sengi::client {
namespace {

constexpr int kMaxLinks = 32;

}  // namespace

NameNodeLink::NameNodeLink(std::vector<HostPort> addresses, std::string_view protocol, std::string user,
                           const Settings& settings)
    : addresses_(std::move(addresses)),
      options_{.protocol = std::string(protocol),
               .user = std::move(user),
               .connect_timeout = settings.connect_timeout,
               .call_timeout = settings.call_timeout},
      retry_timeout_(settings.retry_timeout) {}

Result<> NameNodeLink::Call(std::string_view method, const wire::Message& request, wire::Message& response) {
  const auto number = static_cast<int32_t>(next_call_++ & INT32_MAX);
  Backoff backoff(retry_timeout_);
  for (int32_t retries = 0;; ++retries) {
    size_t index = 0;
    const Result<Connection> connection = Connect(index);
    Result<Result<>> exchange = outcome::failure(connection ? Error{} : connection.error());
    if (connection) exchange = connection.value()->Exchange(number, retries, method, request, response);
    if (!exchange) {
      if (connection) GiveUpOn(connection.value());
      if (MayComeBack(exchange.error()) && backoff.Wait()) continue;
      return Explain(exchange.error(), index);
    }
    has_answered_ = true;
    const Result<>& answer = exchange.value();
    if (answer) return Ok();
    const bool fails_over = answer.error().code == Errc::kStandby && addresses_.size() > 1;
    if (fails_over) GiveUpOn(connection.value());
    if (!(fails_over || ShouldRepeat(answer.error())) || !backoff.Wait()) return WithDiskFullCode(answer.error());
  }
}

Result<> NameNodeLink::CallOnPath(std::string_view method, const wire::Message& request, std::string* path,
                                  wire::Message& response) {
  for (int links = 0; links <= kMaxLinks; ++links) {
    Result<> answer = Call(method, request, response);
    if (answer || answer.error().code != Errc::kUnresolvedLink) return answer;
    wire::GetLinkTargetRequestProto question;
    wire::GetLinkTargetResponseProto target;
    question.set_path(*path);
    BOOST_OUTCOME_TRY(Call("getLinkTarget", question, target));
    // For a link in mid-path the NameNode gives the whole path with that link replaced.
    BOOST_OUTCOME_TRY(const Uri uri, Uri::Parse(target.targetpath()));
    if (!uri.scheme.empty() && uri.scheme != "hdfs") {
      return Fail(Errc::kUnsupported, "{} is a link to another file system: {}", *path, uri.ToString());
    }
    *path = uri.IsAbsolute() ? uri.path : NormalizePath(JoinPath(ParentOf(*path), uri.path));
  }
  return Fail(Errc::kUnresolvedLink, "Too many levels of symbolic links at {}", *path);
}

void NameNodeLink::Close() {
  const std::scoped_lock lock(mutex_);
  is_closed_ = true;
  if (connection_) connection_->Close();
}

Result<NameNodeLink::Connection> NameNodeLink::Connect(size_t& index) {
  const std::scoped_lock connecting(connect_mutex_);
  {
    const std::scoped_lock lock(mutex_);
    index = current_;
    if (is_closed_) return Error{Errc::kCancelled};
    if (connection_) return connection_;
  }
  Result<Connection> made = wire::RpcConnection::Connect(addresses_[index], options_);
  const std::scoped_lock lock(mutex_);
  if (is_closed_) return Error{Errc::kCancelled};
  if (made) {
    connection_ = made.value();
  } else {
    current_ = (index + 1) % addresses_.size();
    last_seen_down_ = SystemClock().Now();
  }
  return made;
}

// Of the threads that shared a connection, only the first moves on to the next NameNode.
void NameNodeLink::GiveUpOn(const Connection& connection) {
  const std::scoped_lock lock(mutex_);
  if (connection_ != connection) return;
  connection_.reset();
  current_ = (current_ + 1) % addresses_.size();
}

bool NameNodeLink::ShouldRepeat(const Error& answer) {
  if (answer.code == Errc::kRetriable || answer.code == Errc::kNotReplicatedYet) return true;
  // Apache's NameNode comes back from a restart in safe mode, and leaves it by itself.
  if (answer.code != Errc::kSafeMode || answer.detail.find("turned off automatically") == std::string::npos)
    return false;
  const std::scoped_lock lock(mutex_);
  return last_seen_down_ && SystemClock().Now() < *last_seen_down_ + retry_timeout_;
}

bool NameNodeLink::MayComeBack(const Error& failure) const {
  return wire::IsNetworkFailure(failure) && (has_answered_ || addresses_.size() > 1);
}

Error NameNodeLink::Explain(const Error& failure, size_t index) const {
  const std::string address = addresses_[index].ToString();
  if (failure.code == Errc::kNoSuchProtocol) {
    return Fail(failure.code, "{} is not a NameNode's RPC address: {}", address, failure.Message());
  }
  if (!wire::IsNetworkFailure(failure)) return failure;
  const Errc code = failure.code == Errc::kTimedOut ? Errc::kTimedOut : Errc::kUnreachable;
  if (addresses_.size() > 1) {
    return Fail(code, "None of the {} NameNodes is active. The last one tried was {}: {}", addresses_.size(), address,
                failure.Message());
  }
  if (failure.code == Errc::kUnreachable)
    return Fail(code, "Cannot connect to the NameNode at {}: {}", address, failure.Message());
  return Fail(code, "No answer from the NameNode at {}: {}", address, failure.Message());
}

}  // namespace sengi::client
