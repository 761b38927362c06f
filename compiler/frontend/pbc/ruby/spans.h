// Arrays whose length depends on the date, such as the days of the month so far. The functions here
// keep such a run of elements as one part of its array. Any other use unrolls it, by
// `Array::items`. They all work on plain arrays too.

#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "compiler/frontend/pbc/ruby/spread.h"

namespace pwc::frontend::pbc {

namespace spans {

// The number that stands for an Integer or a Date.
std::optional<ir::Number> ordinal(const Value& value);

// Stops `work` at the first thing that it would change or raise.
void try_without_changes(Machine& machine, const std::function<void()>& work);

// `element(n)` for each n from `first` by `step`, which is not 0, while it has not passed `last`.
Array& count(Machine& machine, ir::Number first, ir::Number last, std::int64_t step,
             const std::function<Value(ir::Number)>& element);

// These add to an array that Ruby code cannot see yet, or for which `will_change` has been called.
void push(Machine& machine, Array& array, const Value& part);
void append(Machine& machine, Array& array, const Array& other);

ir::Number size(Machine& machine, Array& array);
ir::Number size_of(Machine& machine, const Spread& spread);

// Whether it is one spread, with an element for each item.
bool can_slice(Machine& machine, Array& array);

// The elements of such an array from the index `begin` to before `end`, which are both within it.
Array& slice(Machine& machine, Array& array, ir::Number begin, ir::Number end);

// nil for an empty array.
Value first(Machine& machine, Array& array);
Value last(Machine& machine, Array& array);

Array& map(Machine& machine, Array& array, const std::function<Value(const Value&)>& function);
Array& reverse(Machine& machine, Array& array);
Array& compact(Machine& machine, Array& array);

// A negative depth is no limit. Raises ArgumentError for an array that holds itself.
Array& flatten(Machine& machine, Array& array, std::int64_t depth = -1);

ir::Text join(Machine& machine, Array& array, const ir::Text& separator);

}  // namespace spans

}  // namespace pwc::frontend::pbc
