#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <sys/socket.h>

namespace pwc::console::http {

// An address has one spelling here, so that two can be compared as texts. IPv6 has no brackets, and
// an IPv4 address that is mapped into it is written as IPv4.
std::optional<std::string> parse_ip_address(std::string_view text);

bool is_loopback(std::string_view ip_address);

// The host is a name in lower case, or an IP address.
struct Endpoint {
  std::string host;
  std::optional<std::uint16_t> port;

  std::string text() const;

  bool operator==(const Endpoint&) const = default;
};

// The text is HOST or HOST:PORT, as in a URL.
std::optional<Endpoint> parse_endpoint(std::string_view text);

Endpoint endpoint_of(const sockaddr& address);
Endpoint local_endpoint_of(int socket);

// A browser takes two pages for the same site if they have the same origin.
struct Origin {
  bool is_tls = false;
  Endpoint endpoint;

  std::string text() const;

  bool operator==(const Origin&) const = default;
};

// The text is an http or https URL with no path. The scheme's usual port is dropped.
std::optional<Origin> parse_origin(std::string_view text);

}  // namespace pwc::console::http
