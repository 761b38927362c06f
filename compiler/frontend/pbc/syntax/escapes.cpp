#include "compiler/frontend/pbc/syntax/escapes.h"

#include <optional>

#include "compiler/frontend/pbc/syntax/characters.h"
#include "runtime/support/utf8.h"

namespace pwc::frontend::pbc::syntax {
namespace {

// A code has from `fewest` to `most` digits.
std::optional<char32_t> read_code(Cursor& cursor, int base, int fewest, int most) {
  int code = 0;
  int count = 0;

  for (; count < most; ++count) {
    cursor.refuse_hole();
    const int digit = digit_value(cursor.peek());
    if (digit >= base) {
      break;
    }
    code = code * base + digit;
    cursor.take(1);
  }

  return count >= fewest ? std::optional(static_cast<char32_t>(code)) : std::nullopt;
}

void read_code_point(Cursor& cursor, std::uint32_t begin, int fewest, int most, std::string& text) {
  const std::optional<char32_t> code = read_code(cursor, 16, fewest, most);
  if (!code) {
    cursor.fail(cursor.since(begin), "`\\u` needs four hexadecimal digits, or digits in braces",
                "for a backslash, write `\\\\`");
  }
  if (*code > 0x10FFFF || (*code >= 0xD800 && *code <= 0xDFFF)) {
    cursor.fail(cursor.since(begin), "this escape is not a Unicode character");
  }

  text += support::to_utf8(*code);
}

void read_unicode(Cursor& cursor, std::uint32_t begin, std::string& text) {
  if (cursor.peek() != '{') {
    read_code_point(cursor, begin, 4, 4, text);
    return;
  }

  cursor.take(1);
  cursor.skip_spaces();
  while (cursor.peek() != '}') {
    read_code_point(cursor, begin, 1, 7, text);
    cursor.skip_spaces();
  }
  cursor.take(1);
}

char named_escape(char name) {
  constexpr std::string_view names = "abefnrstv";
  constexpr std::string_view bytes = "\a\b\x1b\f\n\r \t\v";

  const std::size_t index = names.find(name);
  return index == std::string_view::npos ? name : bytes[index];
}

// A plain escape is whatever follows a backslash, but for `\u`, `\c`, `\C-` and `\M-`.
char read_plain_escape(Cursor& cursor, std::uint32_t begin) {
  const char first = cursor.peek();
  if (digit_value(first) < 8) {
    return static_cast<char>(read_code(cursor, 8, 1, 3).value_or(0));
  }

  cursor.step();
  if (first != 'x') {
    return named_escape(first);
  }

  const std::optional<char32_t> code = read_code(cursor, 16, 1, 2);
  if (!code) {
    cursor.fail(cursor.since(begin), "`\\x` needs one or two hexadecimal digits",
                "for a backslash, write `\\\\`");
  }
  return static_cast<char>(*code);
}

// The modified escapes are `\cx`, `\C-x` and `\M-x`, where x may be another escape.
char read_modified_escape(Cursor& cursor, std::uint32_t begin) {
  bool is_control = false;
  bool is_meta = false;
  bool is_escaped = true;

  while (is_escaped && is_one_of(cursor.peek(), "cCM")) {
    bool& modifier = cursor.peek() == 'M' ? is_meta : is_control;
    const std::size_t size = cursor.peek() == 'c' ? 1 : 2;

    cursor.refuse_hole(size);
    const bool is_complete = size == 1 || cursor.peek(1) == '-';
    if (modifier || !is_complete || cursor.peek(size) == '\0' || !is_ascii(cursor.peek(size))) {
      cursor.fail({begin, cursor.offset() + 1}, "this escape is not complete",
                  "for a backslash, write `\\\\`");
    }

    modifier = true;
    is_escaped = cursor.peek(size) == '\\';
    cursor.take(is_escaped ? size + 1 : size);
  }

  int byte = static_cast<unsigned char>(cursor.peek());
  if (is_escaped) {
    byte = static_cast<unsigned char>(read_plain_escape(cursor, begin));
  } else {
    cursor.step();
  }

  if (is_control) {
    byte = byte == '?' ? 0x7F : byte & 0x9F;
  }
  return static_cast<char>(is_meta ? byte | 0x80 : byte);
}

}  // namespace

void read_escape(Cursor& cursor, std::string& text) {
  const std::uint32_t begin = cursor.take(1).begin;
  cursor.refuse_hole();

  if (cursor.at_end() || cursor.peek() == '\n') {
    cursor.step();
  } else if (cursor.peek() == 'u') {
    cursor.take(1);
    read_unicode(cursor, begin, text);
  } else if (!is_ascii(cursor.peek())) {
    text += cursor.text(cursor.take(first_character(cursor.rest()).size));
  } else if (is_one_of(cursor.peek(), "cCM")) {
    text += read_modified_escape(cursor, begin);
  } else {
    text += read_plain_escape(cursor, begin);
  }
}

}  // namespace pwc::frontend::pbc::syntax
