// The client against NameNodes that misbehave on cue.
#include <netinet/in.h>
#include <sys/socket.h>

#include <thread>

#include "base/endian.h"
#include "tests/client/file_system_fixture.h"
#include "wire/proto/namespace.pb.h"
#include "wire/rpc_frame.h"
#include "wire/socket.h"

namespace sengi::client {
namespace {

// Serves one connection at a time. An empty answer hangs up.
class MockNameNode {
 public:
  using Script = std::function<std::string(const wire::CallFrame&)>;

  explicit MockNameNode(Script script) : script_(std::move(script)) {
    sockaddr_in bound{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof(bound);
    auto* generic = reinterpret_cast<sockaddr*>(&bound);
    Invariant(bind(listener_.get(), generic, size) == 0 && getsockname(listener_.get(), generic, &size) == 0,
              "a port is free");
    address_ = fmt::format("127.0.0.1:{}", ntohs(bound.sin_port));
    if (!script_) return;
    listen(listener_.get(), 8);
    thread_ = std::jthread([this] {
      while (Descriptor accepted{accept(listener_.get(), nullptr, nullptr)})
        std::ignore = Serve(wire::Socket(std::move(accepted)));
    });
  }
  ~MockNameNode() { shutdown(listener_.get(), SHUT_RDWR); }

  [[nodiscard]] const std::string& address() const { return address_; }

 private:
  Result<> Serve(wire::Socket socket) {
    char preamble[wire::kPreambleBytes];
    BOOST_OUTCOME_TRY(socket.Receive(preamble));
    for (wire::CallParser parser;;) {
      char length[wire::kFrameLengthBytes];
      BOOST_OUTCOME_TRY(socket.Receive(length));
      std::string frame(LoadBigEndian<uint32_t>(length), '\0');
      BOOST_OUTCOME_TRY(socket.Receive(frame));
      BOOST_OUTCOME_TRY(const wire::CallFrame call, parser.Parse(frame));
      if (call.call_id < 0) continue;
      const std::string answer = script_(call);
      if (answer.empty()) return Ok();
      BOOST_OUTCOME_TRY(socket.Send(answer));
    }
  }

  Script script_;
  Descriptor listener_{socket(AF_INET, SOCK_STREAM, 0)};
  std::string address_;
  std::jthread thread_;
};

std::string Reply(const wire::CallFrame& call, const wire::Message& response) {
  std::string bytes;
  wire::AppendReply(bytes, call.call_id, response);
  return bytes;
}

std::string Deleted(const wire::CallFrame& call) {
  wire::DeleteResponseProto response;
  response.set_result(true);
  return Reply(call, response);
}

std::string Refusal(const wire::CallFrame& call, const Error& error) {
  std::string bytes;
  wire::AppendErrorReply(bytes, call.call_id, error);
  return bytes;
}

std::shared_ptr<FileSystem> ClientOf(const std::string& authority, Config config = {}) {
  return Must(Context(std::move(config)).FileSystemOf({"hdfs", authority}));
}

TEST(NameNodeLink, ResendsUnderTheSameIds) {
  std::vector<std::tuple<std::string, int, int>> calls;
  const MockNameNode namenode([&](const wire::CallFrame& call) {
    calls.emplace_back(call.client_id, call.call_id, call.retry_count);
    if (calls.size() == 3) return Refusal(call, {Errc::kRetriable});
    return calls.size() == 2 ? "" : Deleted(call);
  });
  const auto fs = ClientOf(namenode.address());
  Must(fs->Delete("/a", false));
  EXPECT_TRUE(Must(fs->Delete("/b", false)));
  const std::string id = std::get<0>(calls.at(0));
  EXPECT_EQ(calls, (decltype(calls){{id, 0, 0}, {id, 1, 0}, {id, 1, 1}, {id, 1, 2}}));
}

TEST(NameNodeLink, GivesUpOnALostNameNodeByTheDeadline) {
  const MockNameNode namenode([](const wire::CallFrame& call) { return call.call_id == 0 ? Deleted(call) : ""; });
  Config config;
  config.Set("sengi.client.retry.timeout", "50ms");
  const auto fs = ClientOf(namenode.address(), config);
  Must(fs->Delete("/a", false));
  EXPECT_EQ(CodeOf(fs->Delete("/b", false)), Errc::kUnreachable);
}

TEST(NameNodeLink, TriesANameNodeThatNeverAnsweredOnce) {
  std::atomic<int> calls = 0;
  const MockNameNode silent([&](const wire::CallFrame&) {
    ++calls;
    return std::string();
  });
  EXPECT_EQ(CodeOf(ClientOf(silent.address())->Stat("/")), Errc::kUnreachable);
  EXPECT_EQ(calls, 1);
  const MockNameNode stopped(nullptr);
  EXPECT_EQ(ClientOf(stopped.address())->Stat("/").error().Message(),
            "Cannot connect to the NameNode at " + stopped.address() + ": Connection refused");
}

TEST(NameNodeLink, NamesAWebPort) {
  const MockNameNode web([](const wire::CallFrame&) { return "HTTP/1.1 400 Bad Request\r\n\r\n"; });
  EXPECT_NE(ClientOf(web.address())->Stat("/").error().Message().find("web port"), std::string::npos);
}

TEST(NameNodeLink, FindsTheActiveNameNodeAndStaysWithIt) {
  std::atomic<int> standby_calls = 0;
  const MockNameNode stopped(nullptr);
  const MockNameNode standby([&](const wire::CallFrame& call) {
    ++standby_calls;
    return Refusal(call, {Errc::kStandby});
  });
  const MockNameNode active(Deleted);
  Config config;
  config.Set("dfs.ha.namenodes.ns", "a, b,c");
  config.Set("dfs.namenode.rpc-address.ns.a", stopped.address());
  config.Set("dfs.namenode.rpc-address.ns.b", standby.address());
  config.Set("dfs.namenode.rpc-address.ns.c", active.address());
  const auto fs = ClientOf("ns", config);
  EXPECT_TRUE(Must(fs->Delete("/a", false)) && Must(fs->Delete("/b", false)));
  EXPECT_EQ(standby_calls, 1);
}

TEST(NameNodeLink, DropsTheStackTraceFromAnError) {
  const MockNameNode namenode([](const wire::CallFrame& call) {
    return Refusal(call, {Errc::kAccessDenied, "No\nway\n\tat org.Some(Some.java:1)"});
  });
  const Error error = ClientOf(namenode.address())->Stat("/").error();
  EXPECT_EQ(std::pair(error.code, error.detail), std::pair(Errc::kAccessDenied, std::string("No\nway")));
}

TEST(NameNodeLink, TellsAFullDiskByItsWords) {
  const MockNameNode namenode(
      [](const wire::CallFrame& call) { return Refusal(call, {Errc::kIo, "Full: no space left on device."}); });
  EXPECT_EQ(CodeOf(ClientOf(namenode.address())->Mkdirs("/d")), Errc::kDiskFull);
}

TEST(HdfsFileSystem, RejectsListedNamesThatLeaveTheDirectory) {
  for (const std::string& name : std::vector<std::string>{"", ".", "..", "../x", {"a\0b", 3}, "fine"}) {
    const MockNameNode namenode([&](const wire::CallFrame& call) {
      wire::GetListingResponseProto response;
      response.mutable_dirlist()->set_remainingentries(0);
      wire::HdfsFileStatusProto& entry = *response.mutable_dirlist()->add_partiallisting();
      entry.set_filetype(wire::HdfsFileStatusProto::IS_DIR);
      entry.set_path(name);
      entry.set_length(0);
      entry.mutable_permission()->set_perm(0);
      entry.set_owner("");
      entry.set_group("");
      entry.set_modification_time(0);
      entry.set_access_time(0);
      return Reply(call, response);
    });
    EXPECT_EQ(ClientOf(namenode.address())->List("/d").has_value(), name == "fine") << name;
  }
}

TEST(HdfsFileSystem, RefusesAnErasureCodedFile) {
  const MockNameNode namenode([](const wire::CallFrame& call) {
    wire::GetBlockLocationsResponseProto response;
    response.mutable_locations()->set_filelength(0);
    response.mutable_locations()->set_underconstruction(false);
    response.mutable_locations()->set_islastblockcomplete(true);
    response.mutable_locations()->mutable_ecpolicy()->set_id(1);
    return Reply(call, response);
  });
  EXPECT_EQ(CodeOf(ClientOf(namenode.address())->Open("/f")), Errc::kUnsupported);
}

}  // namespace
}  // namespace sengi::client
