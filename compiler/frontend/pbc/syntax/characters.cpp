#include "compiler/frontend/pbc/syntax/characters.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include "runtime/support/utf8.h"

namespace pwc::frontend::pbc::syntax {
namespace {

utf8proc_category_t category_of(char32_t code) {
  return utf8proc_category(static_cast<utf8proc_int32_t>(code));
}

std::optional<char> full_width_punctuation(char32_t code) {
  if (code == U'、') {
    return ',';
  }
  if (code == U'。') {
    return '.';
  }
  if (code < U'！' || code > U'～') {
    return std::nullopt;
  }

  const char plain = static_cast<char>(code - U'！' + '!');
  return is_name_part(plain) ? std::nullopt : std::optional(plain);
}

}  // namespace

int digit_value(char c) {
  if (is_digit(c)) {
    return c - '0';
  }
  if (c >= 'a' && c <= 'f') {
    return c - 'a' + 10;
  }
  if (c >= 'A' && c <= 'F') {
    return c - 'A' + 10;
  }
  return 16;
}

Character first_character(std::string_view text) {
  if (text.empty()) {
    return {};
  }

  const auto [bytes, code] = support::take_character(text);
  return {static_cast<char32_t>(code.value_or(0)), static_cast<std::uint32_t>(bytes.size())};
}

bool is_constant_name(std::string_view name) {
  if (is_ascii(name.front())) {
    return name.front() >= 'A' && name.front() <= 'Z';
  }

  const utf8proc_category_t category = category_of(first_character(name).code);
  return category == UTF8PROC_CATEGORY_LU || category == UTF8PROC_CATEGORY_LT;
}

std::optional<Lookalike> as_lookalike(char32_t code) {
  constexpr char32_t zero_width_non_joiner = 0x200C;
  constexpr char32_t zero_width_joiner = 0x200D;
  constexpr char32_t ideographic_space = 0x3000;

  // Some scripts need these within words.
  if (code == zero_width_non_joiner || code == zero_width_joiner) {
    return std::nullopt;
  }

  if (const std::optional<char> plain = full_width_punctuation(code)) {
    return Lookalike{"full-width punctuation", fmt::format("type a plain `{}`", *plain)};
  }

  switch (category_of(code)) {
    case UTF8PROC_CATEGORY_ZS:
      return Lookalike{code == ideographic_space ? "an ideographic space" : "a special space",
                       "type an ordinary space"};
    case UTF8PROC_CATEGORY_PI:
    case UTF8PROC_CATEGORY_PF:
      return Lookalike{"a typographic quote", "type a straight quote, `'` or `\"`"};
    case UTF8PROC_CATEGORY_PD:
      return Lookalike{"a typographic dash", "type a plain `-`"};
    case UTF8PROC_CATEGORY_CC:
    case UTF8PROC_CATEGORY_CF:
    case UTF8PROC_CATEGORY_ZL:
    case UTF8PROC_CATEGORY_ZP:
      return Lookalike{"an invisible character", "delete it"};
    default:
      return std::nullopt;
  }
}

}  // namespace pwc::frontend::pbc::syntax
