// A text with holes as rows of characters, so that it can be compared in closed form.

#pragma once

#include <optional>
#include <vector>

#include "compiler/ir/program.h"

namespace pwc::frontend::oozie::el {

// One length that a text can have.
struct CharacterRow {
  // 1 on the runs on which this is the text, and otherwise 0.
  ir::Number when = 1;

  // The code of each byte.
  std::vector<ir::Number> characters;
};

// On each run, exactly one applies. Throws Inexpressible when there would be too many.
std::vector<CharacterRow> character_rows_of(ir::Program& program, const ir::Text& text);

// How many digits a hole prints, if that is the same on every run.
std::optional<int> fixed_length(const ir::Algebra& algebra, const plan::Digits& digits);

std::vector<ir::Text> options_of(ir::Program& program, const plan::Choice& choice);

}  // namespace pwc::frontend::oozie::el
