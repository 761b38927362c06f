// These functions know the syntax of RFC 3986, as Ruby reads it, on plain text.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace pwc::frontend::pbc::codecs {

struct UriText {
  using Part = std::optional<std::string_view>;

  Part scheme;
  Part userinfo;
  Part host;
  Part port;
  Part path;

  // A URI such as `jdbc:mysql://db/sales` has this in place of all from the user to the query.
  Part opaque;

  Part query;
  Part fragment;
};

// The result is empty for a text that is no URI, whole or relative.
std::optional<UriText> split_uri(std::string_view text);

enum class UriSyntax : std::uint8_t { Scheme, Userinfo, Host, Port, AbsolutePath, Path, Opaque };

bool fits_syntax(UriSyntax syntax, std::string_view text);

// The relative path takes the place of the base's last segment, and its `.` and `..` are followed.
std::string merge_paths(std::string_view base, std::string_view relative);

}  // namespace pwc::frontend::pbc::codecs
