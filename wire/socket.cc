#include "wire/socket.h"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cstring>

#include "wire/pacing.h"

namespace sengi::wire {
namespace {

// Enough for the answer and the packets of a small block.
constexpr size_t kReadAheadBytes = 8192;
constexpr size_t kMaxPieces = 7;
using Pieces = std::array<iovec, kMaxPieces + 1>;

Error TransferError(int number) {
  return number == EAGAIN ? Error{Errc::kTimedOut} : Error{Errc::kBrokenPipe, ErrorFromErrno(number).detail};
}

template <class Buffer>
std::span<iovec> Gather(std::initializer_list<Buffer> buffers, Pieces& pieces) {
  Invariant(buffers.size() <= kMaxPieces, "a transfer has few pieces");
  size_t count = 0;
  for (const Buffer& buffer : buffers) {
    if (!buffer.empty()) pieces[count++] = {const_cast<char*>(buffer.data()), buffer.size()};
  }
  return {pieces.data(), count};
}

// Drops `count` bytes from the front and returns how many of them lay beyond the end.
size_t Advance(std::span<iovec>& pieces, size_t count) {
  while (!pieces.empty() && count >= pieces.front().iov_len) {
    count -= pieces.front().iov_len;
    pieces = pieces.subspan(1);
  }
  if (pieces.empty()) return count;
  pieces.front().iov_base = static_cast<char*>(pieces.front().iov_base) + count;
  pieces.front().iov_len -= count;
  return 0;
}

Result<Socket> ConnectTo(const addrinfo& address, std::chrono::milliseconds timeout) {
  Descriptor descriptor(::socket(address.ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (!descriptor) return ErrorFromErrno(errno);
  Socket socket(std::move(descriptor));
  socket.SetTimeout(timeout);
  AvoidPacingOnLoopback(socket.get(), *address.ai_addr);
  while (::connect(socket.get(), address.ai_addr, address.ai_addrlen) != 0 && errno != EISCONN) {
    if (errno == EINPROGRESS || errno == EALREADY) return Error{Errc::kTimedOut};
    if (errno != EINTR) return Error{Errc::kUnreachable, ErrorFromErrno(errno).detail};
  }
  return socket;
}

}  // namespace

Result<Socket> Socket::Connect(const HostPort& address, std::chrono::milliseconds timeout) {
  // Without a name the resolver gives the loopback addresses and loads nothing, which is a tenth of a shell's run.
  const bool is_localhost = address.host == "localhost";
  const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  const std::string port = std::to_string(address.port);
  if (const int problem = getaddrinfo(is_localhost ? nullptr : address.host.c_str(), port.c_str(), &hints, &found)) {
    return Error{Errc::kUnreachable, gai_strerror(problem)};
  }
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(found, freeaddrinfo);
  std::optional<Error> first_error;
  // Hadoop's daemons listen on IPv4 unless told otherwise.
  for (const int family : {AF_INET, AF_INET6}) {
    for (const addrinfo* each = found; each != nullptr; each = each->ai_next) {
      if (each->ai_family != family) continue;
      Result<Socket> socket = ConnectTo(*each, timeout);
      if (socket) return socket;
      if (!first_error) first_error = socket.error();
    }
  }
  return first_error.value_or(Error{Errc::kUnreachable});
}

Socket::Socket(Descriptor descriptor)
    : descriptor_(std::move(descriptor)), ahead_(std::make_unique_for_overwrite<char[]>(kReadAheadBytes)) {
  const int on = 1;
  setsockopt(get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
}

void Socket::SetTimeout(std::chrono::milliseconds timeout) {
  const timeval limit{.tv_sec = timeout.count() / 1000, .tv_usec = timeout.count() % 1000 * 1000};
  setsockopt(get(), SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof(limit));
  setsockopt(get(), SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof(limit));
}

void Socket::Shutdown() { ::shutdown(get(), SHUT_RDWR); }

Result<> Socket::Send(std::initializer_list<std::string_view> pieces, bool more) {
  Pieces storage;
  for (std::span<iovec> rest = Gather(pieces, storage); !rest.empty();) {
    const msghdr message{.msg_iov = rest.data(), .msg_iovlen = rest.size()};
    const ssize_t sent = sendmsg(get(), &message, MSG_NOSIGNAL | (more ? MSG_MORE : 0));
    if (sent < 0 && errno != EINTR) return TransferError(errno);
    if (sent > 0) Advance(rest, sent);
  }
  return Ok();
}

Result<size_t> Socket::ReceiveSome(std::span<iovec> buffers) {
  msghdr message{.msg_iov = buffers.data(), .msg_iovlen = buffers.size()};
  while (true) {
    const ssize_t received = recvmsg(get(), &message, 0);
    if (received > 0) return static_cast<size_t>(received);
    if (received == 0) return Error{Errc::kEndOfFile, "The connection was closed"};
    if (errno != EINTR) return TransferError(errno);
  }
}

Result<> Socket::Receive(std::initializer_list<std::span<char>> buffers) {
  Pieces storage;
  std::span<iovec> rest = Gather(buffers, storage);
  while (!rest.empty() && !Buffered().empty()) {
    const size_t count = std::min(rest.front().iov_len, Buffered().size());
    std::memcpy(rest.front().iov_base, Buffered().data(), count);
    ahead_begin_ += count;
    Advance(rest, count);
  }
  if (rest.empty()) return Ok();
  *(rest.data() + rest.size()) = {ahead_.get(), kReadAheadBytes};
  while (!rest.empty()) {
    BOOST_OUTCOME_TRY(const size_t count, ReceiveSome({rest.data(), rest.size() + 1}));
    ahead_begin_ = 0;
    ahead_end_ = Advance(rest, count);
  }
  return Ok();
}

Result<> Socket::ReadAhead() {
  const size_t kept = Buffered().size();
  std::memmove(ahead_.get(), Buffered().data(), kept);
  ahead_begin_ = 0;
  ahead_end_ = kept;
  iovec room{ahead_.get() + kept, kReadAheadBytes - kept};
  BOOST_OUTCOME_TRY(const size_t count, ReceiveSome({&room, 1}));
  ahead_end_ += count;
  return Ok();
}

Result<> Socket::ReceiveDelimited(Message& message, size_t max_bytes) {
  while (true) {
    BOOST_OUTCOME_TRY(const std::optional<DelimitedSize> size, PeekDelimitedSize(Buffered(), max_bytes));
    if (size) {
      ahead_begin_ += size->prefix_bytes;
      std::string bytes(size->message_bytes, '\0');
      BOOST_OUTCOME_TRY(Receive(bytes));
      return ParseMessage(bytes, message);
    }
    BOOST_OUTCOME_TRY(ReadAhead());
  }
}

bool Socket::IsReadable(std::chrono::milliseconds wait) const {
  pollfd watched{.fd = get(), .events = POLLIN};
  return !Buffered().empty() || poll(&watched, 1, static_cast<int>(wait.count())) > 0;
}

}  // namespace sengi::wire
