#include "server/rpc_server.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <future>
#include <thread>

#include "base/endian.h"
#include "server/rpc_dialogue.h"
#include "wire/proto/rpc.pb.h"
#include "wire/rpc_frame.h"
#include "wire/socket.h"

namespace sengi::server {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;

// A message with one text field.
wire::UserInformationProto Text(const std::string& text) {
  wire::UserInformationProto message;
  message.set_effectiveuser(text);
  return message;
}

std::string Greeting(std::string_view user = "alice") {
  std::string bytes;
  wire::AppendGreeting(bytes, "", "protocol", user);
  return bytes;
}

std::string Call(int32_t id, std::string_view method, const std::string& text = "") {
  std::string bytes;
  wire::AppendCall(bytes, {.number = id}, "protocol", method, Text(text));
  return bytes;
}

// A frame with one of the negative call ids.
std::string Control(int32_t id, const wire::Message* body = nullptr) {
  wire::RpcRequestHeaderProto header;
  header.set_callid(id);
  header.set_clientid("");
  std::string parts;
  wire::AppendDelimited(parts, header);
  if (body != nullptr) wire::AppendDelimited(parts, *body);
  std::string frame;
  AppendBigEndian<uint32_t>(frame, parts.size());
  return frame + parts;
}

class RpcServerTest : public testing::Test, RpcService {
 protected:
  void TearDown() override {
    loop_.Stop();
    thread_ = {};
  }

  void Start(const RpcServerOptions& options = {}) {
    server_.emplace(loop_, config_, static_cast<RpcService&>(*this), options);
    address_ = server_->Listen({"localhost", 0}, "key").value();
    thread_ = std::jthread([this] { loop_.Run(); });
  }

  wire::Socket Connect(std::string_view first_bytes) {
    wire::Socket socket = wire::Socket::Connect(address_, 20s).value();
    EXPECT_TRUE(socket.Send(first_bytes));
    return socket;
  }

  // "id text", "id error: message", "id fatal: message" or "closed".
  static std::string Reply(wire::Socket& socket) {
    char length[wire::kFrameLengthBytes];
    if (const Result<> received = socket.Receive(length); !received) {
      return received.error().code == Errc::kTimedOut ? "timed out" : "closed";
    }
    std::string frame(LoadBigEndian<uint32_t>(length), '\0');
    EXPECT_TRUE(socket.Receive(frame));
    const wire::ReplyFrame reply = wire::ParseReply(frame).value();
    if (reply.error) {
      return fmt::format("{} {}: {}", reply.call_id, reply.is_fatal ? "fatal" : "error", reply.error->Message());
    }
    wire::UserInformationProto text;
    EXPECT_TRUE(wire::ParseMessage(reply.body, text));
    return fmt::format("{} {}", reply.call_id, text.effectiveuser());
  }

  // Asks on a connection of its own, so the server has seen what was sent before.
  std::string Ask(std::string_view method) {
    wire::Socket socket = Connect(Greeting("asker") + Call(0, method));
    return Reply(socket);
  }

  std::promise<void> alice_has_gone_;

 private:
  void Handle(RpcCaller& caller, const RpcCall& call, RpcReply reply) override {
    if (call.method == "echo") return reply.Send(call.request);
    if (call.method == "whoami") return reply.Send(Text(caller.user + "@" + caller.peer.ip));
    if (call.method == "hold") return held_.push_back(std::move(reply));
    if (call.method == "count") return reply.Send(Text(std::to_string(held_.size())));
    if (call.method == "drop") return;
    if (call.method != "release") return reply.Fail({Errc::kNoSuchMethod});
    for (RpcReply& held : std::exchange(held_, {})) held.Send(Text("late"));
    reply.Send(Text("released"));
  }

  void OnClose(RpcCaller& caller) override {
    if (caller.user == "alice" && !std::exchange(has_told_, true)) alice_has_gone_.set_value();
  }

  Config config_;
  EventLoop loop_;
  std::vector<RpcReply> held_;
  bool has_told_ = false;
  std::optional<RpcServer> server_;
  HostPort address_;
  std::jthread thread_;
};

TEST_F(RpcServerTest, AnswersInAnyOrderAndKeepsTheConnectionAfterAnError) {
  Start();
  auto socket = Connect(Greeting() + Call(1, "hold") + Control(wire::kPingCallId) + Call(2, "nothing") +
                        Call(3, "drop") + Call(4, "whoami"));
  EXPECT_EQ(Reply(socket), "2 error: Unknown method");
  EXPECT_EQ(Reply(socket), "3 error: The server gave the call up");
  EXPECT_EQ(Reply(socket), "4 alice@127.0.0.1");
  EXPECT_EQ(Ask("release"), "0 released");
  EXPECT_EQ(Reply(socket), "1 late");
}

TEST_F(RpcServerTest, AReplyMayOutliveItsConnection) {
  Start();
  auto socket = Connect(Greeting() + Call(1, "hold") + Call(2, "echo"));
  EXPECT_EQ(Reply(socket), "2 ");
  socket = {};
  ASSERT_EQ(alice_has_gone_.get_future().wait_for(20s), std::future_status::ready);
  EXPECT_EQ(Ask("release"), "0 released");
}

TEST_F(RpcServerTest, LetsSaslSucceedWithoutAToken) {
  Start();
  wire::RpcSaslProto negotiate;
  negotiate.set_state(wire::RpcSaslProto::NEGOTIATE);
  auto socket = Connect("hrpc\x09\0\xdf"s + Control(wire::kSaslCallId, &negotiate));
  EXPECT_EQ(Reply(socket), "-33 ");
  ASSERT_TRUE(socket.Send(Greeting().substr(wire::kPreambleBytes) + Call(1, "echo", "in")));
  EXPECT_EQ(Reply(socket), "1 in");
}

TEST_F(RpcServerTest, SaysWhyItEndsAConnection) {
  Start();
  const std::pair<std::string, std::string> cases[] = {
      {"hrpc\x04\0\0"s, "-1 fatal: Server IPC version 9"},
      {"hrpc\x09\0\0"s + Call(5, "echo"), "5 fatal: Call #5 is not allowed before"},
      {Greeting() + Control(-7), "-7 fatal: Call #-7 is not allowed after"},
      {Greeting() + "\x7f\xff\xff\xff", "-1 fatal: An RPC frame of 2147483647 bytes"},
      {Greeting(""), "-3 fatal: A connection must name its user"},
  };
  for (const auto& [bytes, start] : cases) {
    auto socket = Connect(bytes);
    EXPECT_EQ(Reply(socket).substr(0, start.size()), start);
    EXPECT_EQ(Reply(socket), "closed");
  }
  std::string answer(12, '\0');
  ASSERT_TRUE(Connect("GET / HTTP/1.1\r\n\r\n").Receive(answer));
  EXPECT_EQ(answer, "HTTP/1.1 404");
}

TEST_F(RpcServerTest, StopsReadingWhileTooManyCallsAreInFlight) {
  Start({.max_calls_in_flight = 2});
  auto socket = Connect(Greeting() + Call(1, "hold") + Call(2, "hold") + Call(3, "hold") + Call(4, "echo", "end"));
  EXPECT_EQ(Ask("count"), "0 2");
  EXPECT_EQ(Ask("release"), "0 released");
  for (const char* expected : {"1 late", "2 late", "4 end"}) EXPECT_EQ(Reply(socket), expected);
}

TEST_F(RpcServerTest, LosesNothingForAClientThatReadsLate) {
  Start({.max_buffered_bytes = 1 << 20, .max_unsent_bytes = 1000});
  constexpr int kCalls = 200;
  const std::string text(100'000, 'x');
  auto socket = Connect(Greeting());
  const std::jthread sender([&] {
    for (int id = 0; id < kCalls; ++id) EXPECT_TRUE(socket.Send(Call(id, "echo", text)));
  });
  std::this_thread::sleep_for(100ms);
  for (int id = 0; id < kCalls; ++id) ASSERT_TRUE(Reply(socket) == fmt::format("{} {}", id, text));
}

TEST_F(RpcServerTest, ClosesTheLargestHolderOfBuffers) {
  Start({.max_buffered_bytes = 50'000});
  const std::string call = Call(1, "echo", std::string(100'000, 'x'));
  auto modest = Connect(Greeting() + call.substr(0, 1000));
  auto greedy = Connect(Greeting() + call.substr(0, 60'000));
  EXPECT_EQ(Reply(greedy), "closed");
  EXPECT_FALSE(modest.IsReadable());
}

TEST_F(RpcServerTest, MakesRoomForANewConnectionAndClosesIdleOnes) {
  Start({.max_connections = 2, .idle_timeout = 200ms});
  auto waiting = Connect(Greeting() + Call(1, "hold"));
  auto silent = Connect("");
  auto idle = Connect(Greeting() + Call(1, "echo"));
  EXPECT_EQ(Reply(idle), "1 ");
  EXPECT_TRUE(silent.IsReadable());
  EXPECT_EQ(Reply(idle), "closed");
  EXPECT_EQ(Ask("release"), "0 released");
  EXPECT_EQ(Reply(waiting), "1 late");
}

// What a dialogue makes of `bytes`: its user, or "refused".
std::string Admitted(const Peer& peer, std::string_view bytes) {
  const RpcServerOptions options;
  wire::CallParser parser;
  RpcDialogue dialogue(peer, options, parser);
  for (RpcDialogue::Step step{.used_bytes = 0};;) {
    step = dialogue.Next(bytes);
    if (step.is_last) return "refused";
    if (step.used_bytes == 0) return dialogue.caller().user;
    bytes.remove_prefix(step.used_bytes);
  }
}

TEST(RpcDialogue, ChecksNamesAgainstTheCallersUid) {
  constexpr uid_t kStranger = 54321;  // A uid without an account goes by its number.
  const auto proxying = [](const std::string& real_user) {
    wire::IpcConnectionContextProto context;
    context.mutable_userinfo()->set_effectiveuser("hdfs");
    context.mutable_userinfo()->set_realuser(real_user);
    return "hrpc\x09\0\0"s + Control(wire::kContextCallId, &context);
  };
  const Peer stranger{.is_local = true, .uid = kStranger};
  EXPECT_EQ(Admitted(stranger, Greeting("54321")), "54321");
  EXPECT_EQ(Admitted(stranger, Greeting("hdfs")), "refused");
  EXPECT_EQ(Admitted(stranger, proxying("54321")), "refused");
  EXPECT_EQ(Admitted(stranger, proxying("hdfs")), "refused");
  EXPECT_EQ(Admitted({.is_local = true}, Greeting("root")), "refused");
  for (const Peer& trusted : {Peer{.is_local = true, .uid = 0}, Peer{.is_local = true, .uid = geteuid()}, Peer{}}) {
    EXPECT_EQ(Admitted(trusted, Greeting("hdfs")), "hdfs");
    EXPECT_EQ(Admitted(trusted, proxying("oozie")), "hdfs");
  }
}

RC_GTEST_PROP(RpcDialogue, NoDamageToAFrameGivesAStrangerAnotherName, (uint8_t damage)) {
  std::string bytes = Greeting("54321") + Call(1, "echo", "text");
  bytes[*rc::gen::resize(100, rc::gen::inRange<size_t>(0, bytes.size()))] = static_cast<char>(damage);
  const std::string user = Admitted({.is_local = true, .uid = 54321}, bytes);
  RC_ASSERT(user.empty() || user == "refused" || user == "54321");
}

}  // namespace
}  // namespace sengi::server
