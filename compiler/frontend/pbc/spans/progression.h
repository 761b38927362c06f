// The size of an arithmetic progression is arithmetic, and its elements are a span, so neither
// needs a guard when an end depends on the date.

#pragma once

#include <cstdint>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc::spans {

// A progression goes from `first` by `step`, which is not 0, while `last` has not been passed.
struct Progression {
  ir::Number first;
  ir::Number last;
  std::int64_t step = 1;
  bool is_of_dates = false;

  Value element(ir::Number number) const {
    return is_of_dates ? Value(Date{number}) : Value(number);
  }
};

ir::Number size_of(Machine& machine, const Progression& progression);

Array& elements_of(Machine& machine, const Progression& progression);

// The head is the first `limit` elements.
Progression head_of(Machine& machine, Progression progression, ir::Number limit);

// Each element is yielded to the block. At most the size is pinned.
void walk(Machine& machine, const Progression& progression, Proc& block);

Progression reversed(Machine& machine, const Progression& progression);

}  // namespace pwc::frontend::pbc::spans
