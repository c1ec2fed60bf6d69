#include "server/crypto.h"

#include <openssl/core_names.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <sys/random.h>

#include <boost/uuid/random_generator.hpp>
#include <boost/uuid/uuid_io.hpp>

#include "base/result.h"

namespace sengi::server {
namespace {

const unsigned char* Unsigned(std::string_view bytes) { return reinterpret_cast<const unsigned char*>(bytes.data()); }

}  // namespace

std::string RandomBytes(size_t count) {
  std::string bytes(count, '\0');
  Invariant(::getentropy(bytes.data(), count) == 0, "the kernel gives up to 256 random bytes");
  return bytes;
}

std::string RandomUuid() { return boost::uuids::to_string(boost::uuids::random_generator()()); }

bool SecretsEqual(std::string_view left, std::string_view right) {
  return left.size() == right.size() && CRYPTO_memcmp(left.data(), right.data(), left.size()) == 0;
}

Hmac::Hmac(std::string_view key) {
  EVP_MAC* algorithm = EVP_MAC_fetch(nullptr, OSSL_MAC_NAME_HMAC, nullptr);
  Invariant(algorithm != nullptr, "OpenSSL has HMAC");
  context_ = EVP_MAC_CTX_new(algorithm);
  EVP_MAC_free(algorithm);
  char digest[] = OSSL_DIGEST_NAME_SHA2_256;
  const OSSL_PARAM parameters[] = {OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_DIGEST, digest, 0),
                                   OSSL_PARAM_construct_end()};
  Invariant(context_ != nullptr && EVP_MAC_init(context_, Unsigned(key), key.size(), parameters) == 1,
            "OpenSSL takes an HMAC key");
}

Hmac::~Hmac() { EVP_MAC_CTX_free(context_); }

Hmac::Digest Hmac::Of(std::initializer_list<std::string_view> parts) const {
  Digest digest;
  size_t size = 0;
  const std::lock_guard lock(mutex_);
  bool worked = EVP_MAC_init(context_, nullptr, 0, nullptr) == 1;  // No key means the same one again.
  for (const std::string_view part : parts) worked &= EVP_MAC_update(context_, Unsigned(part), part.size()) == 1;
  worked &= EVP_MAC_final(context_, reinterpret_cast<unsigned char*>(digest.data()), &size, digest.size()) == 1;
  Invariant(worked, "OpenSSL computes an HMAC");
  return digest;
}

}  // namespace sengi::server
