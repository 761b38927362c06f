// A parser takes plain bytes. So each hole of a text that cannot change how it is parsed becomes a
// mark, which the parser carries into its results. The same parse then holds for every date.

#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc::files {

class MarkedText {
 public:
  // A hole is pinned if it may print one of the `special` characters, or is among `opened`. A
  // secret is never parsed, whatever it holds.
  MarkedText(Machine& machine, const ir::Text& text, std::string_view special,
             const std::vector<plan::Piece>& opened = {});

  const std::string& bytes() const { return bytes_; }

  // These take any string that is made of parts of the bytes.
  bool has_mark(std::string_view part) const;
  ir::Text restored(std::string_view part) const;

  // The result is null unless a mark covers that byte.
  const plan::Piece* hole_at(std::size_t offset) const;

  // This turns an offset in the bytes into one in the literals of the text.
  std::size_t literal_offset(std::size_t offset) const;

 private:
  // A stretch is the bytes that stand for one hole of the text.
  struct Stretch {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::size_t position = 0;
  };

  struct Mark {
    std::size_t offset = 0;
    plan::Piece hole;
  };

  void add_hole(Machine& machine, const plan::Piece& hole, std::string_view special,
                const std::vector<plan::Piece>& opened);

  std::string bytes_;
  std::vector<Stretch> stretches_;
  std::vector<Mark> marks_;
  bool may_mark_ = true;
};

}  // namespace pwc::frontend::pbc::files
