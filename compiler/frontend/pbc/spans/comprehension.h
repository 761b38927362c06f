// This is how a run of elements whose length depends on the date lies in an array.

#pragma once

#ifndef PWC_INSIDE_SPANS
#error "only pbc/spans may see the parts of an array: use Array::items or spans/arrays.h"
#endif

#include <cstdint>
#include <utility>
#include <vector>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc::spans {

// A comprehension stands for the values of `group`, for each `Item` from `first` by `step` to
// `last`, and has at least one item on every live day. One with no group stands for elements that
// are not known yet: see symbolic_loop.h.
class Comprehension final : public LazyElements {
 public:
  using LazyElements::parts_of;

  Comprehension() = default;

  Comprehension(ir::Number its_first, ir::Number its_last, int its_step,
                std::vector<Value> its_group = {}, std::uint32_t its_floor = 0)
      : first(its_first),
        last(its_last),
        step(its_step),
        group(std::move(its_group)),
        floor(its_floor) {}

  const std::vector<Value>& possible_values() const override;

  ir::Number first;
  ir::Number last;
  int step = 1;
  std::vector<Value> group;

  // Objects of the group from this serial on were made for each item. Older ones are shared.
  std::uint32_t floor = 0;

 private:
  std::vector<Value> make_elements(Machine& machine) const override;
};

// The items of a comprehension may each stand for one of several values, as they do in
// `map { |day| day.to_s if day.monday? }`. Strings alone need none, since a text can hold a choice.
struct Alternatives final : Object {
  Alternatives(ir::Number its_index, std::vector<Value> its_options)
      : index(its_index), options(std::move(its_options)) {}

  std::string_view class_name() const override { return "Object"; }

  ir::Number index;
  std::vector<Value> options;
};

// A stand-in is a copy of a value of a group, for one item. Other arrays may hold that element too,
// as copies of their own, so it must not change.
Value stand_in(Machine& machine, const Value& value, ir::Number item, std::uint32_t floor);

// A value is copyable if `stand_in` can copy all of it that is newer than `floor`.
bool is_copyable(Machine& machine, const Value& value, std::uint32_t floor);

// These are elements and comprehensions, none of which has been unrolled.
const std::vector<Value>& parts(Array& array);

}  // namespace pwc::frontend::pbc::spans
