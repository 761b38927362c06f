// The length of an array may depend on the date, as with the days of the month so far. The
// functions here keep such a run of elements as one part of its array. Any other use unrolls it, by
// `Array::items`. They all work on plain arrays too.

#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc::spans {

// An ordinal is the number that stands for an Integer or a Date.
std::optional<ir::Number> ordinal(const Value& value);

// The array has `element(n)` for each n from `first` by `step`, which is not 0, while n has not
// passed `last`.
Array& count(Machine& machine, ir::Number first, ir::Number last, std::int64_t step,
             const std::function<Value(ir::Number)>& element);

// These add to an array that Ruby code cannot see yet, or for which `will_change` has been called.
void push(Machine& machine, Array& array, const Value& element);
void append(Machine& machine, Array& array, const Array& other);

// These are Ruby's `push` and `concat`. They call `will_change`, or have a loop over a span hold
// the change back.
void add_elements(Machine& machine, Array& array, const std::vector<Value>& elements);
void concat(Machine& machine, Array& array, const Array& other);

// These two need `will_change` first. Nothing else may refer to `fresh`, which loses its parts.
void prepend(Machine& machine, Array& array, const std::vector<Value>& elements);
void replace(Array& array, Array& fresh);

ir::Number size(Machine& machine, Array& array);

// This tells whether it is one span, with an element for each item.
bool can_slice(Machine& machine, Array& array);

// A slice of such an array runs from the index `begin` to before `end`, which are both within it.
Array& slice(Machine& machine, Array& array, ir::Number begin, ir::Number end);

// An empty array gives nil.
Value first(Machine& machine, Array& array);
Value last(Machine& machine, Array& array);

Array& map(Machine& machine, Array& array, const std::function<Value(const Value&)>& function);
Array& reverse(Machine& machine, Array& array);
Array& compact(Machine& machine, Array& array);

// A negative depth is no limit. An array that holds itself raises ArgumentError.
Array& flatten(Machine& machine, Array& array, std::int64_t depth = -1);

// This gives an array of booleans that has `true` and `false` if the array has a true and a false
// element. It is null if that would take a look at each item of a span.
Array* try_truth_values(Machine& machine, Array& array);

// The result is null if it would take a look at each element.
Array* try_uniq(Machine& machine, Array& array);

ir::Text join(Machine& machine, Array& array, const ir::Text& separator);

}  // namespace pwc::frontend::pbc::spans
