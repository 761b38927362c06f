#include "compiler/frontend/pbc/partial/secret_holes.h"

#include <algorithm>

namespace pwc::frontend::pbc {
namespace {

bool is_or_holds_secret(const plan::Expressions& expressions, const plan::Piece& piece) {
  const auto is_in_text = [&](plan::TextId text) {
    return std::ranges::any_of(expressions.texts[text], [&](const plan::Piece& inner) {
      return is_or_holds_secret(expressions, inner);
    });
  };

  if (const auto* choice = std::get_if<plan::Choice>(&piece)) {
    return std::ranges::any_of(expressions.options[choice->options], is_in_text);
  }
  if (const auto* joined = std::get_if<plan::Joined>(&piece)) {
    return is_in_text(joined->item);
  }

  // In PBC, a secret is the only kind of call.
  return std::holds_alternative<plan::Call>(piece);
}

}  // namespace

bool holds_secret(const plan::Expressions& expressions, const ir::Text& text) {
  return std::ranges::any_of(text.holes(), [&](const ir::Text::Hole& hole) {
    return is_or_holds_secret(expressions, hole.piece);
  });
}

}  // namespace pwc::frontend::pbc
