// A shape is the part of a text that changes from run to run. Thousands of names share a few
// shapes, so what is worked out for a shape serves them all.

#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "runtime/plan/expression.h"

namespace pwc::plan {

struct Shape {
  std::string_view prefix;

  // These run from the first piece that is no literal to the last. A constant text has none.
  std::span<const Piece> pieces;

  std::string_view suffix;

  // The middle is the name without the prefix and suffix. A name that lacks them has none.
  std::optional<std::string_view> middle_of(std::string_view name) const;
};

Shape shape_of(const Expressions& expressions, TextId text);

// This leaves out the literal text with which all the shapes start and end. There is at least one.
void trim_shared_text(std::span<Shape* const> shapes);

// The result is the text's leading literal. If a choice comes first, its first option is taken.
std::string_view start_of(const Expressions& expressions, TextId text);

// Equal pieces and spans give equal bytes, by which they can be looked up.
std::string key_of(std::span<const Piece> pieces, const std::optional<Span>& span);

// An entry is undated if it gives the same names on every run that gives any.
bool is_undated(const Expressions& expressions, const Entry& entry);

// A skeleton is a text's literals, with one of these bytes, which UTF-8 never uses, in the place of
// each other piece. A plain name is its own skeleton.
constexpr char digits_hole = '\xFF';
constexpr char any_hole = '\xFE';
std::string skeleton_of(const Expressions& expressions, TextId text);

}  // namespace pwc::plan
