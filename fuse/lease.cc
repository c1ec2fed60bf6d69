#include "fuse/lease.h"

#include "client/hdfs/backoff.h"
#include "fuse/mount.h"

namespace sengi::fuse {
namespace {

Result<> AwaitClosed(client::FileSystem& client, const std::string& path, Seconds deadline) {
  client::Backoff backoff(std::chrono::ceil<std::chrono::milliseconds>(deadline));
  do {
    BOOST_OUTCOME_TRY(const bool is_closed, client.IsFileClosed(path));
    if (is_closed) return Ok();
  } while (backoff.Wait());
  return Error{Errc::kTimedOut, "the cluster has not finished recovering the file's last block"};
}

template <class Function>
auto WithLease(client::FileSystem& client, const std::string& path, Seconds deadline, const Function& call) {
  return DespiteMode(client, path, [&]() -> decltype(call()) {
    auto first = call();
    if (first) return first;
    if (first.error().code == Errc::kAlreadyBeingCreated && Mentions(first.error(), "already the current lease")) {
      BOOST_OUTCOME_TRY(client.RecoverLease(path));
    } else if (first.error().code != Errc::kRecoveryInProgress) {
      return first;
    }
    BOOST_OUTCOME_TRY(AwaitClosed(client, path, deadline));
    return call();
  });
}

}  // namespace

Result<std::unique_ptr<client::FileWriter>> TakeLease(client::FileSystem& client, const std::string& path,
                                                      const client::AppendOptions& options, Seconds deadline) {
  return WithLease(client, path, deadline, [&] { return client.Append(path, options); });
}

Result<> Shorten(client::FileSystem& client, const std::string& path, uint64_t length, Seconds deadline) {
  BOOST_OUTCOME_TRY(const bool is_done,
                    WithLease(client, path, deadline, [&] { return client.Truncate(path, length); }));
  return is_done ? Ok() : AwaitClosed(client, path, deadline);
}

Result<> FreeOwnLease(client::FileSystem& client, const std::string& path, Seconds deadline) {
  BOOST_OUTCOME_TRY(const bool is_closed, client.IsFileClosed(path));
  if (is_closed) return Ok();
  BOOST_OUTCOME_TRY(const auto writer, TakeLease(client, path, {.new_block = true}, deadline));
  return writer->Close();
}

}  // namespace sengi::fuse
