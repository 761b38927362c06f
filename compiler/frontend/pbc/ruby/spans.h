// Arrays whose length depends on the date, such as the days of the month so far. The functions here
// keep such a run of elements as one part of its array. Any other use unrolls it, by
// `Array::items`. They all work on plain arrays too.

#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc {

// A part of an array that stands for the values of `group`, for each `Item` from `first` by `step`
// to `last`. It has at least one item on every live day. One with no group stands for
// something unknown: see sweep.h.
struct Spread final : Object {
  static constexpr Tag own_tag = Tag::Spread;

  Spread() : Object(own_tag) {}

  Spread(ir::Number its_first, ir::Number its_last, int its_step, std::vector<Value> its_group,
         std::uint32_t its_floor)
      : Object(own_tag),
        first(its_first),
        last(its_last),
        step(its_step),
        group(std::move(its_group)),
        floor(its_floor) {}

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

// In the group of a spread: one of several values, as `map { |day| day.to_s if day.monday? }` has.
// Strings alone need none, since a text can hold a choice.
struct Alternatives final : Object {
  Alternatives(ir::Number its_index, std::vector<Value> its_options)
      : index(its_index), options(std::move(its_options)) {}

  std::string_view class_name() const override { return "Object"; }

  ir::Number index;
  std::vector<Value> options;
};

// Each value that the spread's items may stand for.
const std::vector<Value>& possible_values(const Spread& spread);

// A copy of a value of a group, for one item. Other arrays may hold that element too, as copies of
// their own, so it must not change.
Value stand_in(Machine& machine, const Value& value, ir::Number item, std::uint32_t floor);

// Whether `stand_in` can copy all of a value that is newer than `floor`.
bool is_copyable(Machine& machine, const Value& value, std::uint32_t floor);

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

// The parts, after replacing each spread that has been unrolled by its elements.
const std::vector<Value>& parts(Array& array);

}  // namespace spans

}  // namespace pwc::frontend::pbc
