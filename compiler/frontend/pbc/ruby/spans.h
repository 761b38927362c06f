// Arrays whose length depends on the date, such as the days of the month so far. The functions here
// keep such a run of elements as one part of its array. Any other use unrolls it, by
// `Array::items`. They all work on plain arrays too.

#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc {

// A part of an array that stands for the values of `group`, for each `Item` from `first` by `step`
// to `last`. It has at least one item on every live day.
struct Spread final : Object {
  static constexpr Tag own_tag = Tag::Spread;

  Spread() : Object(own_tag) {}

  std::string_view class_name() const override { return "Object"; }

  ir::Number first;
  ir::Number last;
  int step = 1;
  std::vector<Value> group;

  // Objects of the group from this serial on were made for each item. Older ones are shared.
  std::uint32_t floor = 0;

  // Once it is unrolled, every array that shares it must get these same elements.
  std::optional<std::vector<Value>> unrolled;
};

namespace spans {

// `element(n)` for each n from `first` by `step`, which is not 0, while it has not passed `last`.
Array& count(Machine& machine, ir::Number first, ir::Number last, std::int64_t step,
             const std::function<Value(ir::Number)>& element);

// Adds the parts of `other` to `array`. It does not call `will_change`.
void append(Machine& machine, Array& array, const Array& other);

ir::Number size(Machine& machine, Array& array);

// nil for an empty array.
Value first(Machine& machine, Array& array);
Value last(Machine& machine, Array& array);

Array& map(Machine& machine, Array& array, const std::function<Value(const Value&)>& function);
Array& reverse(Machine& machine, Array& array);
Array& compact(Machine& machine, Array& array);

// A negative depth is no limit. Raises ArgumentError for an array that holds itself.
Array& flatten(Machine& machine, Array& array, std::int64_t depth = -1);

ir::Text join(Machine& machine, Array& array, const ir::Text& separator);

// The parts, after replacing each spread that has been unrolled by its elements.
const std::vector<Value>& parts(Array& array);

}  // namespace spans

}  // namespace pwc::frontend::pbc
