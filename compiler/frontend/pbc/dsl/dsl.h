// Patriot's DSL: one evaluation of a PBC file, from its tree to job templates.

#pragma once

#include <cstdint>
#include <vector>

#include "compiler/frontend/pbc/dsl/lower.h"
#include "compiler/frontend/pbc/ruby/library.h"
#include "compiler/frontend/pbc/syntax/ast.h"

namespace pwc::frontend::pbc {

void add_dsl(Library& library);

struct Target {
  // The run's date: the variable, or a constant for plain evaluation.
  ir::Number day;

  // Seconds after its midnight.
  std::int32_t time_of_day = 0;
};

// The templates hold for the days that are live in the machine afterwards. Mistakes are added to
// its findings. Throws SpansRefused and OverBudget.
std::vector<Template> evaluate_file(Machine& machine, const ast::Tree& tree, const Target& target);

}  // namespace pwc::frontend::pbc
