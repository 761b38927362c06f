#include "runtime/console/access/secret.h"

#include <stdexcept>

#include <absl/strings/escaping.h>
#include <gnutls/crypto.h>
#include <gnutls/gnutls.h>

namespace pwc::console::access {
namespace {

void require_success(int result) {
  if (result < 0) {
    throw std::runtime_error(std::string("GnuTLS has failed: ") + gnutls_strerror(result));
  }
}

}  // namespace

Digest::Digest(std::string_view secret) {
  require_success(gnutls_hash_fast(GNUTLS_DIG_SHA256, secret.data(), secret.size(), bytes_.data()));
}

bool Digest::operator==(const Digest& other) const {
  return gnutls_memcmp(bytes_.data(), other.bytes_.data(), bytes_.size()) == 0;
}

std::string random_secret() {
  std::string bytes(24, '\0');
  require_success(gnutls_rnd(GNUTLS_RND_KEY, bytes.data(), bytes.size()));
  return absl::BytesToHexString(bytes);
}

}  // namespace pwc::console::access
