#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>
#include <sys/socket.h>

#include <thread>

#include "wire/data_transfer.h"
#include "wire/proto/data_transfer.pb.h"
#include "wire/rpc_frame.h"

namespace sengi::wire {
namespace {

std::pair<Socket, Socket> ConnectedPair() {
  int ends[2];
  Invariant(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0, "a test can make sockets");
  return {Socket(Descriptor(ends[0])), Socket(Descriptor(ends[1]))};
}

BlockOpResponseProto MessageSaying(const std::string& text) {
  BlockOpResponseProto message;
  message.set_status(SUCCESS);
  message.set_message(text);
  return message;
}

RC_GTEST_PROP(RpcFrame, ACallArrivesWholeOrNotAtAll, (uint16_t number, const std::string& text)) {
  std::string bytes;
  AppendCall(bytes, {"client", number, 2}, "protocol", "method", MessageSaying(text));
  std::string_view partial = std::string_view(bytes).substr(0, *rc::gen::inRange<size_t>(0, bytes.size()));
  RC_ASSERT(!TakeFrame(partial).value());

  std::string_view whole = bytes;
  CallParser parser;
  const CallFrame call = parser.Parse(*TakeFrame(whole).value()).value();
  RC_ASSERT(whole.empty() && call.call_id == number && call.client_id == "client" && call.method == "method");
  RC_ASSERT(call.body == MessageSaying(text).SerializeAsString());
}

RC_GTEST_PROP(RpcFrame, ADamagedReplyNeverPointsOutsideItself, (const std::string& text, char damage)) {
  std::string bytes;
  AppendReply(bytes, 1, MessageSaying(text));
  bytes.erase(0, kFrameLengthBytes);
  bytes[*rc::gen::inRange<size_t>(0, std::min<size_t>(bytes.size(), 12))] = damage;
  const Result<ReplyFrame> reply = ParseReply(bytes);
  if (reply && !reply.value().error) RC_ASSERT(reply.value().body.end() <= bytes.data() + bytes.size());
}

TEST(RpcFrame, AnEmptySuccessHasABodyAndANegativeIdIsUnsigned) {
  std::string bytes;
  AppendReply(bytes, kSaslCallId, std::string_view());
  EXPECT_EQ(bytes, std::string("\0\0\0\x0c\x0a\x08\xdf\xff\xff\xff\x0f\x10\0\x18\x09\0", 16));
}

TEST(RpcFrame, RefusesAnOversizedFrameFromItsLengthAlone) {
  std::string_view bytes("\x7f\0\0\0", 4);
  EXPECT_FALSE(TakeFrame(bytes));
}

RC_GTEST_PROP(Packet, ThePrefixHasAFixedSizeAndRoundTrips,
              (uint32_t offset, int64_t seqno, uint16_t size, bool last, bool sync)) {
  const PacketHeader header{offset, seqno, size, size / 128U, last, sync};
  char bytes[kMaxPacketPrefixBytes];
  const size_t count = EncodePacketPrefix(header, bytes);
  RC_ASSERT(count == (sync ? kMaxPacketPrefixBytes : kPacketPrefixBytes) && count == PacketPrefixSize(bytes));
  RC_ASSERT(ParsePacketPrefix({bytes, count}).value() == header);
}

TEST(Packet, RefusesImpossibleSizes) {
  char bytes[kMaxPacketPrefixBytes];
  EXPECT_FALSE(ParsePacketPrefix({bytes, EncodePacketPrefix({.data_bytes = kMaxPacketBytes + 1}, bytes)}));
  const size_t count = EncodePacketPrefix({.data_bytes = 10}, bytes);
  bytes[3] = 3;
  EXPECT_FALSE(ParsePacketPrefix({bytes, count}));
}

RC_GTEST_PROP(Socket, MessagesAndBulkBytesInterleave, (const std::vector<uint16_t>& sizes)) {
  auto [sender, receiver] = ConnectedPair();
  const auto text = [](uint16_t size) { return std::string(size, static_cast<char>(size)); };
  const std::jthread thread([&] {
    for (const uint16_t size : sizes) {
      std::string message;
      AppendDelimited(message, MessageSaying(text(size / 4)));
      std::ignore = sender.Send({message, text(size), text(size % 7)});
    }
  });
  bool all_match = true;
  for (const uint16_t size : sizes) {
    BlockOpResponseProto message;
    std::string first(size, '?');
    std::string second(size % 7, '?');
    all_match &= receiver.ReceiveDelimited(message) && receiver.Receive({first, second});
    all_match &= message.message() == text(size / 4) && first == text(size) && second == text(size % 7);
  }
  RC_ASSERT(all_match);
}

TEST(Socket, TellsSilenceFromTheEnd) {
  auto [near, far] = ConnectedPair();
  char byte[1];
  near.SetTimeout(std::chrono::milliseconds(5));
  EXPECT_EQ(near.Receive(byte).error().code, Errc::kTimedOut);
  far.Shutdown();
  EXPECT_EQ(near.Receive(byte).error().code, Errc::kEndOfFile);
}

}  // namespace
}  // namespace sengi::wire
