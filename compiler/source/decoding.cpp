#include "compiler/source/decoding.h"

#include <cstdint>
#include <iterator>

#include <iconv.h>
#include <utf8cpp/utf8.h>

namespace pwc::source {

std::string with_bad_bytes_replaced(std::string_view bytes) {
  std::string text;
  utf8::replace_invalid(bytes.begin(), bytes.end(), std::back_inserter(text));
  return text;
}

std::optional<std::string> decode(std::string_view bytes, const std::string& encoding) {
  constexpr std::size_t longest_character = 4;

  iconv_t converter = ::iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    return std::nullopt;
  }

  std::string input(bytes);
  std::string text(longest_character * bytes.size(), '\0');
  char* from = input.data();
  char* to = text.data();
  std::size_t unread = input.size();
  std::size_t room = text.size();

  ::iconv(converter, &from, &unread, &to, &room);
  ::iconv_close(converter);

  text.resize(text.size() - room);
  return unread == 0 ? std::optional(std::move(text)) : std::nullopt;
}

}  // namespace pwc::source
