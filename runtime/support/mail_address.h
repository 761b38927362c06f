#pragma once

#include <algorithm>
#include <string_view>

namespace pwc::support {

// This takes one bare address, such as `oncall@example.org`. `sendmail` can read none of those as
// an option, a file, a program or a list.
inline bool is_mail_address(std::string_view text) {
  const std::size_t sign = text.find('@');
  const auto is_blank_or_control = [](unsigned char byte) { return byte <= ' ' || byte == 0x7F; };

  return sign != std::string_view::npos && sign > 0 && sign + 1 < text.size() &&
         sign == text.rfind('@') && text.find_first_of("-/") != 0 &&
         text.find_first_of(",;:<>()\"\\|") == std::string_view::npos &&
         std::ranges::none_of(text, is_blank_or_control);
}

}  // namespace pwc::support
