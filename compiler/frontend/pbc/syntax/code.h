// Code is Ruby text to be parsed, with where in the sources each part of it was written.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "compiler/source/location.h"

namespace pwc::frontend::pbc {

// A segment is the code from `offset` up to the next segment.
struct Segment {
  std::uint32_t offset = 0;
  source::Location origin;

  // A copy maps byte for byte. Any place in other text maps to the whole origin.
  bool is_copy = true;
};

struct Code {
  // The text is valid UTF-8, with "\n" for each line end.
  std::string text;

  // The segments are sorted by offset, and the first is at 0.
  std::vector<Segment> segments;

  // These variables exist before the code runs, and take the first slots.
  std::vector<std::string> locals;

  // Code that is run within other code sees the variables of these scopes, as a block does. The
  // innermost comes first.
  std::vector<std::vector<std::string>> outer_locals;

  // Code that a template or a late string makes may hold parts that depend on the date. Each stands
  // in the text as a `hole_marker`, and in a literal of the tree as an `ast::Hole`.
  bool has_holes = false;

  // The origin is where the bytes from `begin` to `end` were written.
  source::Location origin(std::uint32_t begin, std::uint32_t end) const;
};

constexpr std::size_t max_holes = 65000;

// The marker is the private-use character U+100000 + index.
std::string hole_marker(std::size_t index);

}  // namespace pwc::frontend::pbc
