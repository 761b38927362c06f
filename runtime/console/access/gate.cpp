#include "runtime/console/access/gate.h"

#include <algorithm>

#include <absl/strings/ascii.h>

#include "runtime/support/text.h"
#include "runtime/support/utf8.h"

namespace pwc::console::access {
namespace {

constexpr std::size_t max_user_bytes = 256;

template <class Item, class Wanted>
bool is_listed(const std::vector<Item>& list, const Wanted& wanted) {
  return std::find(list.begin(), list.end(), wanted) != list.end();
}

// A browser sends the proxy's cookie with any site's request, while no site can send another's
// token. Browsers say where a request is from. For one that does not, a write has to be JSON, which
// it sends to another site only if that allows it.
void refuse_cross_site(const http::Request& request) {
  const std::string_view site = request.header("sec-fetch-site");
  if (!site.empty() && site != "same-origin" && site != "none") {
    throw http::Error(403, "cross_site", "the request comes from another site's page");
  }

  if (request.method != "GET" && request.header("origin").empty() &&
      !request.header("content-type").starts_with("application/json")) {
    throw http::Error(403, "cross_site",
                      "a change through the proxy needs `Content-Type: application/json`");
  }
}

}  // namespace

http::Error not_signed_in(const std::string& message) {
  return {401, "not_signed_in", message, {{"www-authenticate", "Bearer"}}};
}

void Gate::check_site(const http::Request& request) const {
  const std::optional<http::Origin> own = http::parse_origin(
      (settings_.is_tls ? "https://" : "http://") + std::string(request.header("host")));

  if (!own || !is_own_host(own->endpoint.host, request)) {
    throw http::Error(403, "foreign_host",
                      "the request's `Host` is not this console's; if it is meant to be, start "
                      "pwc-console with that address as --public-url");
  }
  if (!request.headers.contains("origin")) {
    return;
  }

  const std::optional<http::Origin> origin = http::parse_origin(request.header("origin"));
  if (origin != own && !is_listed(settings_.public_origins, origin)) {
    throw http::Error(403, "foreign_origin",
                      "the request's `Origin` is not this console's; if it is meant to be, start "
                      "pwc-console with that address as --public-url");
  }
}

// The port does not count, since a tunnel has one of its own.
bool Gate::is_own_host(const std::string& host, const http::Request& request) const {
  const auto has_host = [&](const http::Origin& origin) { return origin.endpoint.host == host; };

  return host == "localhost" || http::is_loopback(host) || host == request.local ||
         is_listed(settings_.host_names, host) ||
         std::ranges::any_of(settings_.public_origins, has_host);
}

// The proxy's word comes first, since it may pass on an `Authorization` of its own.
Identity Gate::identify(const http::Request& request) const {
  if (std::optional<Identity> user = user_of_proxy(request)) {
    refuse_cross_site(request);
    return *user;
  }

  std::string_view credentials = request.header("authorization");
  if (absl::AsciiStrToLower(std::string(support::take_until(credentials, " "))) != "bearer") {
    throw not_signed_in("this needs a token, as the header `Authorization: Bearer TOKEN`");
  }

  const std::optional<Identity> holder = tokens_.identify(support::trimmed(credentials));
  if (!holder) {
    throw not_signed_in("the token is not in the console's token file");
  }
  return *holder;
}

std::optional<Identity> Gate::user_of_proxy(const http::Request& request) const {
  const std::optional<Proxy>& proxy = settings_.proxy;
  if (!proxy || !is_listed(proxy->addresses, request.peer) ||
      Digest(request.header("x-proxy-secret")) != proxy->secret) {
    return std::nullopt;
  }

  const std::string_view user = request.header(proxy->user_header);
  if (user.empty()) {
    return std::nullopt;
  }
  if (user.size() > max_user_bytes || !support::is_utf8(user)) {
    throw not_signed_in("the name that the proxy gives is too long, or is not UTF-8");
  }

  const bool is_operator = is_listed(proxy->operators, user) || is_listed(proxy->operators, "*");
  return Identity{std::string(user), is_operator ? Role::Operator : Role::ReadOnly,
                  /*is_from_proxy=*/true};
}

}  // namespace pwc::console::access
