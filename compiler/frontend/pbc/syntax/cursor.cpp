#include "compiler/frontend/pbc/syntax/cursor.h"

#include <utility>

#include <fmt/core.h>

#include "compiler/frontend/pbc/syntax/characters.h"
#include "compiler/frontend/pbc/syntax/parse.h"

namespace pwc::frontend::pbc::syntax {

void Cursor::step() {
  if (at_end()) {
    return;
  }

  if (peek() == '\n' && after_heredocs_) {
    offset_ = *after_heredocs_;
    after_heredocs_.reset();
  } else {
    ++offset_;
  }
}

void Cursor::skip_spaces() {
  while (true) {
    if (is_space(peek()) && peek() != '\n') {
      take(1);
    } else if (peek() == '\\' && peek(1) == '\n') {
      take(1);
      step();
    } else {
      return;
    }
  }
}

void Cursor::skip_line() {
  take(rest_of_line().size());
  step();
}

std::size_t Cursor::name_size(std::size_t start) const {
  std::size_t end = start;

  while (is_name_part(peek(end))) {
    if (is_ascii(peek(end))) {
      ++end;
      continue;
    }

    refuse_hole(end);
    const Character character = first_character(rest().substr(end));
    if (as_lookalike(character.code)) {
      fail_on_character(end);
    }
    end += character.size;
  }

  return end - start;
}

std::optional<std::size_t> Cursor::hole(std::size_t ahead) const {
  if (!code_.has_holes || is_ascii(peek(ahead))) {
    return std::nullopt;
  }

  const char32_t code = first_character(rest().substr(ahead)).code;
  if (code < first_hole || code >= first_hole + max_holes) {
    return std::nullopt;
  }
  return code - first_hole;
}

void Cursor::refuse_hole(std::size_t ahead) const {
  if (const std::optional<std::size_t> index = hole(ahead)) {
    throw BareHole{*index};
  }
}

void Cursor::enter_heredoc() {
  if (after_heredocs_) {
    offset_ = *after_heredocs_;
    after_heredocs_.reset();
  } else {
    skip_line();
  }
}

void Cursor::leave_heredoc(std::uint32_t after_opener) {
  after_heredocs_ = offset_;
  offset_ = after_opener;
}

void Cursor::fail(Place place, std::string message, std::string help) const {
  throw Mistake{syntax_error(code_, place, std::move(message), std::move(help))};
}

void Cursor::fail_on_character(std::size_t start) const {
  const Character character = first_character(rest().substr(start));
  const Place place{ahead(start).end, ahead(start + character.size).end};

  if (std::optional<Lookalike> lookalike = as_lookalike(character.code)) {
    fail(place,
         fmt::format("{} (U+{:04X}) stands in the code", lookalike->kind,
                     static_cast<std::uint32_t>(character.code)),
         std::move(lookalike->help));
  }

  if (character.code == '\\') {
    fail(place, "a backslash outside a string must be the last character of its line",
         "to continue the line, delete what follows the backslash, spaces included");
  }

  fail(place, fmt::format("unexpected `{}`", text(place)));
}

}  // namespace pwc::frontend::pbc::syntax
