#include "web/http/channel.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <sys/socket.h>

#include <cerrno>
#include <system_error>

namespace sengi::web {
namespace {

Error TlsError(std::string_view what, const std::filesystem::path& file) {
  const unsigned long code = ERR_get_error();
  ERR_clear_error();
  const char* reason = ERR_reason_error_string(code);
  return Fail(Errc::kInvalidArgument, "Cannot use {} as the {}: {}", file.native(), what,
              reason != nullptr ? reason : std::generic_category().message(ERR_GET_REASON(code)));
}

Channel::Moved OutcomeOfCall(ssize_t result, Wait wait) {
  if (result > 0) return {.bytes = static_cast<size_t>(result)};
  return {.wait = result < 0 && (errno == EAGAIN || errno == EINTR) ? wait : Wait::kEnd};
}

}  // namespace

Result<TlsContext> LoadTlsContext(const std::filesystem::path& certificate, const std::filesystem::path& key) {
  const TlsContext context(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  // A daemon has nobody to ask for a pass phrase.
  if (context) SSL_CTX_set_default_passwd_cb(context.get(), [](char*, int, int, void*) { return 0; });
  if (!context || SSL_CTX_use_certificate_chain_file(context.get(), certificate.c_str()) != 1) {
    return TlsError("certificate", certificate);
  }
  if (SSL_CTX_use_PrivateKey_file(context.get(), key.c_str(), SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(context.get()) != 1) {
    return TlsError("certificate's key", key);
  }
  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  SSL_CTX_set_mode(context.get(), SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_RELEASE_BUFFERS);
  return context;
}

Channel::Channel(Descriptor socket, const TlsContext& tls)
    : socket_(std::move(socket)), is_secure_(tls), tls_(tls ? SSL_new(tls.get()) : nullptr, SSL_free) {
  if (!tls_) return;
  SSL_set_fd(tls_.get(), socket_.get());
  SSL_set_accept_state(tls_.get());
}

Channel::Moved Channel::OutcomeOfTls(int result) const {
  if (result > 0) return {.bytes = static_cast<size_t>(result)};
  const int problem = SSL_get_error(tls_.get(), result);
  ERR_clear_error();
  return {.wait = problem == SSL_ERROR_WANT_READ    ? Wait::kReadable
                  : problem == SSL_ERROR_WANT_WRITE ? Wait::kWritable
                                                    : Wait::kEnd};
}

Channel::Moved Channel::Receive(std::span<char> buffer) {
  if (!is_secure_) return OutcomeOfCall(::recv(socket(), buffer.data(), buffer.size(), 0), Wait::kReadable);
  return tls_ ? OutcomeOfTls(SSL_read(tls_.get(), buffer.data(), static_cast<int>(buffer.size()))) : Moved();
}

Channel::Moved Channel::Send(std::string_view bytes) {
  if (!is_secure_) return OutcomeOfCall(::send(socket(), bytes.data(), bytes.size(), MSG_NOSIGNAL), Wait::kWritable);
  return tls_ ? OutcomeOfTls(SSL_write(tls_.get(), bytes.data(), static_cast<int>(bytes.size()))) : Moved();
}

void Channel::EndSending() {
  if (tls_ && SSL_shutdown(tls_.get()) < 0) ERR_clear_error();
  ::shutdown(socket(), SHUT_WR);
}

}  // namespace sengi::web
