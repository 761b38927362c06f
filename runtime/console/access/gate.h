// The gate says whether a request is meant for this console, and who makes it. It refuses by
// throwing an http::Error.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/console/access/identity.h"
#include "runtime/console/access/token_file.h"
#include "runtime/console/http/endpoint.h"
#include "runtime/console/http/message.h"

namespace pwc::console::access {

// A single-sign-on proxy names the user in a header. Whoever can run a program on its host has its
// address too, so it also has to send a secret.
struct Proxy {
  std::vector<std::string> addresses;
  Digest secret;

  // The name is in lower case.
  std::string user_header;

  // All others are read-only, unless this has `*`.
  std::vector<std::string> operators;
};

struct GateSettings {
  bool is_tls = false;

  // These are the console's own, beside loopback and the address that a request has come to.
  std::vector<std::string> host_names;
  std::vector<http::Origin> public_origins;

  std::optional<Proxy> proxy;
};

class Gate {
 public:
  Gate(GateSettings settings, TokenFile& tokens)
      : settings_(std::move(settings)), tokens_(tokens) {}

  // A foreign `Host` is how a site reaches the console under a name of its own, by rebinding it. A
  // foreign `Origin` is how it sends requests from its own page.
  void check_site(const http::Request& request) const;

  Identity identify(const http::Request& request) const;

 private:
  bool is_own_host(const std::string& host, const http::Request& request) const;
  std::optional<Identity> user_of_proxy(const http::Request& request) const;

  const GateSettings settings_;
  TokenFile& tokens_;
};

http::Error not_signed_in(const std::string& message);

}  // namespace pwc::console::access
