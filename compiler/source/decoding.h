// Saved bytes become UTF-8 text here.

#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace pwc::source {

constexpr std::string_view replacement_character = "\uFFFD";

// Each sequence that is not UTF-8 becomes the replacement character. ASCII is never part of such a
// sequence, so a text may be cut next to ASCII, and its pieces be given one by one.
std::string with_bad_bytes_replaced(std::string_view bytes);

// The encoding is named as for `iconv`. There is no result if it is unknown, or if the bytes are
// not text in it.
std::optional<std::string> decode(std::string_view bytes, const std::string& encoding);

}  // namespace pwc::source
