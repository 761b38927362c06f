// A URI is an Instance whose variables are its parts. Each is a String or nil, but for the port, so
// a date in a path or a query keeps its closed form.

#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc::codecs {

struct UriClass {
  std::string_view name;
  std::string_view parent;
  std::string_view scheme;

  // The port is 0 for a scheme that has no usual one.
  std::int64_t port;

  // `build` takes these in an Array.
  std::string_view components;
};

// The first is for every scheme that has no class of its own.
inline constexpr auto uri_classes = std::to_array<UriClass>({
    {"URI::Generic", "Object", "", 0,
     "scheme userinfo host port registry path opaque query fragment"},
    {"URI::HTTP", "URI::Generic", "http", 80, "userinfo host port path query fragment"},
    {"URI::HTTPS", "URI::HTTP", "https", 443, "userinfo host port path query fragment"},
    {"URI::WS", "URI::Generic", "ws", 80, "userinfo host port path query"},
    {"URI::FTP", "URI::Generic", "ftp", 21, "userinfo host port path typecode"},
    {"URI::File", "URI::Generic", "file", 0, "host path"},
    {"URI::LDAP", "URI::Generic", "ldap", 389, ""},
    {"URI::LDAPS", "URI::LDAP", "ldaps", 636, ""},
    {"URI::MailTo", "URI::Generic", "mailto", 0, ""},
});

// The result is the built-in class that `type` is, or is a subclass of.
const UriClass& uri_class_of(Class& type);

// The value is a URI, or a String that is parsed. Any other raises ArgumentError.
Instance& expect_uri(const Call& call, const Value& value);

// The part is stored as its setter stores it, without the setter's checks.
void store_uri_part(const Call& call, Instance& uri, std::string_view part, Value value);

}  // namespace pwc::frontend::pbc::codecs
