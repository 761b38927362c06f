#include "runtime/support/utf8.h"

#include <algorithm>
#include <iterator>

#include <utf8cpp/utf8.h>

namespace pwc::support {

Character take_character(std::string_view& text) {
  constexpr std::size_t max_size = 4;

  const std::string_view start = text.substr(0, max_size);
  Character first{text.substr(0, 1)};

  if (static_cast<unsigned char>(text.front()) < 0x80) {
    first.code = text.front();
  } else if (utf8::find_invalid(start.begin(), start.end()) != start.begin()) {
    std::string_view::iterator end = start.begin();
    first.code = static_cast<std::int32_t>(utf8::unchecked::next(end));
    first.bytes = {start.begin(), end};
  }

  text.remove_prefix(first.bytes.size());
  return first;
}

std::string to_utf8(char32_t code) {
  constexpr char32_t last_code = 0x10FFFF;

  std::string bytes;
  if (code <= last_code) {
    utf8::unchecked::append(code, std::back_inserter(bytes));
  }
  return bytes;
}

std::optional<char32_t> join_surrogates(char32_t first, char32_t second) {
  if (first < 0xD800 || first > 0xDBFF || second < 0xDC00 || second > 0xDFFF) {
    return std::nullopt;
  }
  return 0x10000 + ((first - 0xD800) << 10) + (second - 0xDC00);
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    if (!take_character(text).code) {
      return false;
    }
  }
  return true;
}

std::optional<std::size_t> find_bad_byte(std::string_view text) {
  // Every source passes through here, and nearly all of its bytes are ASCII.
  const auto is_plain = [](unsigned char byte) { return byte > 0 && byte < 0x80; };

  for (std::string_view rest = text; !rest.empty();) {
    rest = {std::ranges::find_if_not(rest, is_plain), rest.end()};

    const std::size_t offset = text.size() - rest.size();
    if (!rest.empty() && take_character(rest).code.value_or(0) == 0) {
      return offset;
    }
  }
  return std::nullopt;
}

std::size_t count_characters(std::string_view text) {
  return text.size() - std::ranges::count_if(text, continues_character);
}

std::vector<std::uint32_t> character_starts(std::string_view text) {
  std::vector<std::uint32_t> starts;

  for (std::uint32_t offset = 0; offset <= text.size(); ++offset) {
    if (offset == text.size() || !continues_character(text[offset])) {
      starts.push_back(offset);
    }
  }
  return starts;
}

std::string shortened(std::string_view text, std::size_t max_bytes) {
  if (text.size() <= max_bytes) {
    return std::string(text);
  }

  std::size_t end = max_bytes;
  while (end > 0 && continues_character(text[end])) {
    --end;
  }
  return std::string(text.substr(0, end)) + "...";
}

std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

std::string with_plain_line_ends(std::string text) {
  if (text.find('\r') == std::string::npos) {
    return text;
  }

  std::size_t kept = 0;
  for (std::size_t index = 0; index < text.size(); ++index) {
    if (text[index] != '\r') {
      text[kept++] = text[index];
    } else if (text[index + 1] != '\n') {
      text[kept++] = '\n';
    }
  }
  text.resize(kept);
  return text;
}

}  // namespace pwc::support
