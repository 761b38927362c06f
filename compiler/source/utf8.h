#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace pwc::source {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

// Each "\r\n" and each lone "\r" becomes "\n".
std::string with_plain_line_ends(std::string text);

// The offset of the first byte that is not UTF-8 text. A NUL counts, as the mark of UTF-16.
std::optional<std::size_t> find_bad_byte(std::string_view text);

}  // namespace pwc::source
