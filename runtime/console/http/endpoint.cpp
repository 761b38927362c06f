#include "runtime/console/http/endpoint.h"

#include <algorithm>
#include <array>
#include <charconv>

#include <absl/strings/ascii.h>
#include <arpa/inet.h>
#include <netinet/in.h>

namespace pwc::console::http {
namespace {

std::string ip_text(int family, const void* address) {
  std::array<char, INET6_ADDRSTRLEN> buffer{};
  ::inet_ntop(family, address, buffer.data(), buffer.size());

  const std::string text = buffer.data();
  const bool is_mapped = text.starts_with("::ffff:") && text.find('.') != std::string::npos;
  return is_mapped ? text.substr(text.rfind(':') + 1) : text;
}

std::optional<std::string> parse_host(std::string_view text) {
  if (text.starts_with('[') && text.ends_with(']')) {
    return parse_ip_address(text.substr(1, text.size() - 2));
  }

  const auto is_of_name = [](unsigned char byte) {
    return absl::ascii_isalnum(byte) || byte == '.' || byte == '-' || byte == '_';
  };
  if (text.empty() || !std::ranges::all_of(text, is_of_name)) {
    return std::nullopt;
  }
  return absl::AsciiStrToLower(std::string(text));
}

}  // namespace

std::optional<std::string> parse_ip_address(std::string_view text) {
  for (const int family : {AF_INET, AF_INET6}) {
    in6_addr address{};
    if (::inet_pton(family, std::string(text).c_str(), &address) == 1) {
      return ip_text(family, &address);
    }
  }
  return std::nullopt;
}

bool is_loopback(std::string_view ip_address) {
  return ip_address == "::1" || (ip_address.starts_with("127.") && parse_ip_address(ip_address));
}

std::string Endpoint::text() const {
  const bool is_ipv6 = host.find(':') != std::string::npos;
  return (is_ipv6 ? "[" + host + "]" : host) + (port ? ":" + std::to_string(*port) : "");
}

std::optional<Endpoint> parse_endpoint(std::string_view text) {
  const std::size_t colon = text.ends_with(']') ? std::string_view::npos : text.rfind(':');

  const std::optional<std::string> host = parse_host(text.substr(0, colon));
  if (!host) {
    return std::nullopt;
  }
  if (colon == std::string_view::npos) {
    return Endpoint{*host, std::nullopt};
  }

  std::uint16_t port = 0;
  const char* const last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data() + colon + 1, last, port);
  return error == std::errc() && end == last ? std::optional(Endpoint{*host, port}) : std::nullopt;
}

Endpoint endpoint_of(const sockaddr& address) {
  if (address.sa_family == AF_INET6) {
    const auto& ipv6 = reinterpret_cast<const sockaddr_in6&>(address);
    return {ip_text(AF_INET6, &ipv6.sin6_addr), ntohs(ipv6.sin6_port)};
  }

  const auto& ipv4 = reinterpret_cast<const sockaddr_in&>(address);
  return {ip_text(AF_INET, &ipv4.sin_addr), ntohs(ipv4.sin_port)};
}

Endpoint local_endpoint_of(int socket) {
  sockaddr_storage storage{};
  socklen_t size = sizeof storage;

  auto* address = reinterpret_cast<sockaddr*>(&storage);
  ::getsockname(socket, address, &size);
  return endpoint_of(*address);
}

std::string Origin::text() const {
  return (is_tls ? "https://" : "http://") + endpoint.text();
}

std::optional<Origin> parse_origin(std::string_view text) {
  const bool is_tls = text.starts_with("https://");
  if (!is_tls && !text.starts_with("http://")) {
    return std::nullopt;
  }

  text.remove_prefix(text.find("//") + 2);
  text.remove_suffix(text.ends_with('/') ? 1 : 0);

  std::optional<Endpoint> endpoint = parse_endpoint(text);
  if (!endpoint) {
    return std::nullopt;
  }
  if (endpoint->port == (is_tls ? 443 : 80)) {
    endpoint->port.reset();
  }
  return Origin{is_tls, *endpoint};
}

}  // namespace pwc::console::http
