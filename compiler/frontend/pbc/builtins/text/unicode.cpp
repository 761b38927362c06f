#include "compiler/frontend/pbc/builtins/text/unicode.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <new>

#include <utf8proc.h>

#include "runtime/support/utf8.h"

namespace pwc::frontend::pbc::unicode {
namespace {

constexpr char32_t dotted_capital_i = 0x130;

utf8proc_int32_t point(char32_t code) {
  return static_cast<utf8proc_int32_t>(code);
}

std::u32string folded(char32_t code) {
  std::array<utf8proc_int32_t, 4> points{};
  const auto count = utf8proc_decompose_char(point(code), points.data(), points.size(),
                                             UTF8PROC_CASEFOLD, nullptr);
  return {points.begin(), points.begin() + count};
}

// utf8proc maps one character to one. The letters whose capital is several, such as ß, are those
// that fold to several.
bool has_long_capital(char32_t code) {
  return !is_upper(code) && folded(code).size() > 1;
}

}  // namespace

bool is_ascii(std::string_view string) {
  return std::ranges::all_of(string, [](unsigned char byte) { return byte < 0x80; });
}

bool is_character(std::int64_t code) {
  return code >= 0 && code <= INT32_MAX &&
         utf8proc_codepoint_valid(static_cast<utf8proc_int32_t>(code));
}

bool is_printable(char32_t code) {
  constexpr char32_t next_line = 0x85;

  const utf8proc_category_t category = utf8proc_category(point(code));
  return (category != UTF8PROC_CATEGORY_CC || code == next_line) &&
         category != UTF8PROC_CATEGORY_CN && category != UTF8PROC_CATEGORY_ZL &&
         category != UTF8PROC_CATEGORY_ZP;
}

bool is_upper(char32_t code) {
  return utf8proc_category(point(code)) == UTF8PROC_CATEGORY_LU;
}

bool is_boundary(std::string_view string, std::size_t position) {
  return position >= string.size() || !support::continues_character(string[position]);
}

char32_t code_at(std::string_view string, std::size_t position) {
  std::string_view rest = string.substr(position);
  return static_cast<char32_t>(support::take_character(rest).code.value_or(-1));
}

std::size_t next(std::string_view string, std::size_t position) {
  do {
    ++position;
  } while (!is_boundary(string, position));
  return position;
}

std::size_t previous(std::string_view string, std::size_t position) {
  do {
    --position;
  } while (!is_boundary(string, position));
  return position;
}

std::size_t length(std::string_view string) {
  return support::count_characters(string);
}

std::size_t position_of(std::string_view string, std::size_t index) {
  std::size_t position = 0;
  for (; index > 0 && position < string.size(); --index) {
    position = next(string, position);
  }
  return position;
}

std::u32string decode(std::string_view string) {
  std::u32string codes;
  for (std::size_t position = 0; position < string.size(); position = next(string, position)) {
    codes += code_at(string, position);
  }
  return codes;
}

std::string to_upper(char32_t code) {
  if (!has_long_capital(code)) {
    return support::to_utf8(utf8proc_toupper(point(code)));
  }

  std::string upper;
  for (const char32_t part : folded(code)) {
    upper += support::to_utf8(utf8proc_toupper(point(part)));
  }
  return upper;
}

std::string to_lower(char32_t code) {
  return code == dotted_capital_i ? fold_case(code)
                                  : support::to_utf8(utf8proc_tolower(point(code)));
}

std::string to_title(char32_t code) {
  const utf8proc_int32_t title = utf8proc_totitle(point(code));
  if (!has_long_capital(code) || utf8proc_category(title) == UTF8PROC_CATEGORY_LT) {
    return support::to_utf8(title);
  }

  const std::string parts = fold_case(code);
  return to_upper(code_at(parts, 0)) + parts.substr(next(parts, 0));
}

std::string fold_case(char32_t code) {
  std::string out;
  for (const char32_t part : folded(code)) {
    out += support::to_utf8(part);
  }
  return out;
}

std::string normalize(std::string_view string, bool composes, bool is_compatible) {
  const int options = UTF8PROC_STABLE | (composes ? UTF8PROC_COMPOSE : UTF8PROC_DECOMPOSE) |
                      (is_compatible ? UTF8PROC_COMPAT : 0);

  utf8proc_uint8_t* bytes = nullptr;
  const auto size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(string.data()), std::ssize(string),
                   &bytes, static_cast<utf8proc_option_t>(options));
  if (size < 0) {
    throw std::bad_alloc();
  }

  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(bytes, std::free);
  return {bytes, bytes + size};
}

std::vector<std::size_t> grapheme_ends(std::string_view string) {
  std::vector<std::size_t> ends;
  utf8proc_int32_t state = 0;

  for (std::size_t position = 0; position < string.size();) {
    const char32_t code = code_at(string, position);
    position = next(string, position);

    if (position == string.size() ||
        utf8proc_grapheme_break_stateful(point(code), point(code_at(string, position)), &state)) {
      ends.push_back(position);
    }
  }
  return ends;
}

}  // namespace pwc::frontend::pbc::unicode
