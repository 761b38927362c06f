// A text with holes is laid out as rows of characters, so that it can be compared in closed form.

#pragma once

#include <optional>
#include <vector>

#include "compiler/ir/program.h"

namespace pwc::frontend::oozie::el {

// A row stands for one length that a text can have.
struct CharacterRow {
  // The value is 1 on the runs on which this row is the text, and otherwise 0.
  ir::Number when = 1;

  // Each number is the code of one byte.
  std::vector<ir::Number> characters;
};

// Exactly one row applies on each run. Inexpressible is thrown when there would be too many.
std::vector<CharacterRow> character_rows_of(ir::Program& program, const ir::Text& text);

// The result is how many digits a hole prints, if that is the same on every run.
std::optional<int> fixed_length(const ir::Algebra& algebra, const plan::Digits& digits);

std::vector<ir::Text> options_of(ir::Program& program, const plan::Choice& choice);

}  // namespace pwc::frontend::oozie::el
