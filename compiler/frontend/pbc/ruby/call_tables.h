// A call that has no closed form is made for every day. A project makes each such table once.

#pragma once

#include <memory>
#include <vector>

#include "compiler/frontend/pbc/ruby/machine.h"
#include "compiler/frontend/pbc/ruby/samples.h"

namespace pwc::frontend::pbc {

// This holds a function's results on every day.
struct Lifted {
  ir::Number outcome_index;
  std::vector<Outcome> outcomes;
};

// The operands read only the variable that `tabulator` is for. The result is null if there is no
// table to use.
std::shared_ptr<const Lifted> table_for(const Call& call, Function function, Tabulator& tabulator,
                                        bool is_worth_making);

}  // namespace pwc::frontend::pbc
