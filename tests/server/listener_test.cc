#include "server/listener.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include "wire/socket.h"

namespace sengi::server {
namespace {

using namespace std::chrono_literals;

class ListenerTest : public testing::Test {
 protected:
  Result<std::unique_ptr<Listener>> Open(const HostPort& address) {
    return Listener::Open(loop_, config_, {address, "some.address"}, [this](Descriptor, Peer peer) {
      peer_ = std::move(peer);
      loop_.Stop();
    });
  }

  Config config_;
  EventLoop loop_;
  Peer peer_;
};

TEST_F(ListenerTest, StaysOnLoopbackUnlessANetworkIsTrusted) {
  EXPECT_EQ(Open({"0.0.0.0", 0}).value()->address().host, "127.0.0.1");
  EXPECT_EQ(Open({"localhost", 0}).value()->address().host, "127.0.0.1");
  EXPECT_NE(Open({"192.0.2.1", 0}).error().Message().find("sengi.trusted.networks"), std::string_view::npos);
}

TEST_F(ListenerTest, NamesThePortInUseAndItsKey) {
  const auto first = Open({"localhost", 0}).value();
  const Error error = Open(first->address()).error();
  EXPECT_EQ(error.code, Errc::kAddressInUse);
  EXPECT_TRUE(error.Message().starts_with(fmt::format("Port {} ", first->address().port)));
  EXPECT_TRUE(error.Message().ends_with("some.address"));
}

TEST_F(ListenerTest, FindsTheOwnerOfALocalCaller) {
  const auto listener = Open({"localhost", 0}).value();
  const wire::Socket caller = wire::Socket::Connect(listener->address(), 10s).value();
  loop_.Run();
  EXPECT_TRUE(peer_.is_local);
  EXPECT_EQ(peer_.uid, geteuid());
}

TEST_F(ListenerTest, ACallerThatSendsAndClosesIsNobody) {
  const auto listener = Open({"localhost", 0}).value();
  ASSERT_TRUE(wire::Socket::Connect(listener->address(), 10s).value().Send("last words"));
  loop_.Run();
  EXPECT_TRUE(peer_.is_local);
  EXPECT_EQ(peer_.uid, std::nullopt);
}

TEST(TrustedNetworks, MatchesPrefixesOfBothFamilies) {
  Config config;
  config.Set(kTrustedNetworksKey, "10.8.0.0/13, 192.0.2.7,fd00::/8");
  const TrustedNetworks trusted = TrustedNetworks::FromConfig(config).value();
  const auto contains = [&](const char* ip) { return trusted.Contains(IpEndpoint::Resolve({ip}).value()); };
  for (const char* ip : {"10.8.0.0", "10.15.255.255", "::ffff:10.9.0.1", "192.0.2.7", "fd12::1"}) {
    EXPECT_TRUE(contains(ip)) << ip;
  }
  for (const char* ip : {"10.7.255.255", "10.16.0.0", "192.0.2.6", "fe00::1", "::a08:1"})
    EXPECT_FALSE(contains(ip)) << ip;
  for (const char* bad : {"10.0.0.0/33", "10.0.0/8", "example.org", "10.0.0.0/", "*"}) {
    config.Set(kTrustedNetworksKey, bad);
    EXPECT_FALSE(TrustedNetworks::FromConfig(config)) << bad;
  }
}

TEST(Timer, NeverRunsACallbackThatWasCancelledOrReplaced) {
  EventLoop loop;
  std::string ran;
  Timer first(loop);
  Timer replaced(loop);
  std::optional<Timer> destroyed(loop);
  // All three are due together, so the first acts after the others' completions have been queued.
  first.Start(0ms, [&] {
    destroyed.reset();
    replaced.Start(1ms, [&] {
      ran += "new";
      loop.Stop();
    });
  });
  replaced.Start(0ms, [&] { ran += "old"; });
  destroyed->Start(0ms, [&] { ran += "destroyed"; });
  loop.Run();
  EXPECT_EQ(ran, "new");
}

}  // namespace
}  // namespace sengi::server
