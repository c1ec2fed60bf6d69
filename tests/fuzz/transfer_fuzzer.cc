// All that a client sends on a connection to the data port. The clock stands still, so the corpus's tokens stay valid.

#include <sys/socket.h>

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "datanode/transfer/transfer_session.h"
#include "tests/support/temporary_folder.h"

namespace sengi::datanode {
namespace {

constexpr size_t kLargestInputBytes = size_t{64} << 10;  // It must fit in a socket's buffer.

class HastyDisk : public Disk {
  Result<> Sync(int /*file*/) override { return Ok(); }
  Result<> SyncOpenDirectory(int /*directory*/) override { return Ok(); }
};

class StoppedClock : public Clock {
  [[nodiscard]] int64_t EpochMillis() const override { return 0; }
};

class Node {
 public:
  Node() { tokens_.SetCluster("fuzz"); }

  void Serve(std::string_view input) {
    int ends[2];
    Invariant(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) == 0, "a socket pair can be made");
    const Descriptor client(ends[0]);
    Invariant(WriteFully(client.get(), input).has_value(), "the input fits");
    ::shutdown(client.get(), SHUT_WR);
    TransferSession(context_, wire::Socket(Descriptor(ends[1])), "fuzzer").Serve();

    for (const Replica& replica : store_->table().ListFrom(0, SIZE_MAX)) {
      const Result<bool> is_sound = store_->Verify(replica.id);
      Invariant(is_sound && is_sound.value(), "whatever was stored matches its checksums");
      Invariant(store_->Delete({replica.id, replica.stamp}).has_value(), "a replica can be deleted");
    }
    if (++inputs_ % 1000 == 0) std::ignore = store_->TidyLog(*store_->folders().folders().front());
  }

 private:
  TemporaryFolder folder_;
  HastyDisk disk_;
  StoppedClock clock_;
  std::unique_ptr<ReplicaStore> store_ = ReplicaStore::Open(disk_, clock_, {folder_.path()}).value();
  TokenKeeper tokens_{server::ClusterSecret("fuzz"), clock_};
  PeerSockets peers_{clock_, false, [] { return PeerSockets::Directory(); }};  // With no peer, nothing is dialled.
  TransferContext context_{*store_, tokens_, peers_, {}, [](auto&&...) {}};
  size_t inputs_ = 0;
};

}  // namespace
}  // namespace sengi::datanode

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  static sengi::datanode::Node node;
  if (size <= sengi::datanode::kLargestInputBytes) node.Serve({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
