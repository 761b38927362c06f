// Ranges and Enumerators that merely count. Their size is arithmetic, and their elements are a
// span, so neither needs a guard when an end depends on the date.

#pragma once

#include <cstdint>
#include <optional>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc::collections {

// From `first` by `step`, which is not 0, while `last` has not been passed.
struct Count {
  ir::Number first;
  ir::Number last;
  std::int64_t step = 1;
  bool is_of_dates = false;

  Value element(ir::Number number) const {
    return is_of_dates ? Value(Date{number}) : Value(number);
  }
};

std::optional<Count> as_count(Machine& machine, const Value& source);

ir::Number size_of(Machine& machine, const Count& count);

Array& elements_of(Machine& machine, const Count& count);

// Its first `limit` elements.
Count head_of(Machine& machine, Count count, ir::Number limit);

// Yields each element. At most the size is pinned.
void walk(Machine& machine, const Count& count, Proc& block);

// The elements of `source`, if how many there are depends on the date and they can stay a span.
// The result may be `source` itself.
Array* as_span(Machine& machine, const Value& source);

}  // namespace pwc::frontend::pbc::collections
