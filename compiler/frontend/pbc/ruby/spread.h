// How a run of elements whose length depends on the date lies in an array, and how it is unrolled.

#pragma once

#include <cstdint>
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

// Its elements. This pins their number.
const std::vector<Value>& unroll(Machine& machine, Spread& spread);

namespace spans {

// The parts, after replacing each spread that has been unrolled by its elements.
const std::vector<Value>& parts(Array& array);

}  // namespace spans

}  // namespace pwc::frontend::pbc
