// One evaluation of Patriot's DSL takes a PBC file from its tree to job templates.

#pragma once

#include <cstdint>
#include <vector>

#include "compiler/frontend/pbc/dsl/lower.h"
#include "compiler/frontend/pbc/ruby/library.h"
#include "compiler/frontend/pbc/syntax/ast.h"

namespace pwc::frontend::pbc {

void add_dsl(Library& library);

struct Target {
  // The run's date is the variable, or a constant for plain evaluation.
  ir::Number day;

  // The time is in seconds after that day's midnight.
  std::int32_t time_of_day = 0;
};

// The templates hold for the days that are live in the machine afterwards. A mistake that ends the
// evaluation is added to its findings. SpansRefused and OverBudget may be thrown.
std::vector<Template> evaluate_file(Machine& machine, const ast::Tree& tree, const Target& target);

}  // namespace pwc::frontend::pbc
