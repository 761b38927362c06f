// These functions count the items of a span, and make comprehensions over only some of them.
//
// Those that a filter keeps are listed in a table, once for all dates. The comprehension then
// counts through the part of the table that lies between the span's ends.

#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "compiler/frontend/pbc/spans/comprehension.h"

namespace pwc::frontend::pbc::spans {

// The items go from `first` by `step`, which is not 0, while `last` has not been passed.
struct ItemRange {
  ir::Number first;
  ir::Number last;
  int step = 1;
};

struct Selection {
  ItemRange range;

  // If any items are listed, only those are selected. They are in the range's order, and start at
  // its first.
  std::vector<std::int64_t> only;
};

// A portion is some items, with the values that each of them stands for.
struct Portion {
  time::DaySet items;
  std::vector<Value> group;
};

ItemRange range_of(const Comprehension& comprehension);
bool is_empty(Machine& machine, const ItemRange& range);
ir::Number count_items(Machine& machine, const ItemRange& range);
ir::Number count_elements(Machine& machine, const Comprehension& comprehension);
ir::Number last_item(Machine& machine, const Selection& selection);

// No item lies outside these, as far as the bounds of the range's ends show.
ir::Bounds loose_bounds(Machine& machine, const ItemRange& range);

// These are over all the project's dates. A range that reaches too far for tables has no bounds.
std::int64_t longest_length(Machine& machine, const ItemRange& range);
std::optional<ir::Bounds> item_bounds(Machine& machine, const ItemRange& range);

// This lists each item that the range has on any live day, in its order. It must have bounds.
std::vector<std::int64_t> possible_items(Machine& machine, const ItemRange& range);

// This finds the first of its items that is one of `wanted`, if any is. With any wanted, it must
// have bounds.
std::optional<ir::Number> first_among(Machine& machine, const ItemRange& range,
                                      const time::DaySet& wanted);

// The result is the parts of an array that has the group of its portion for each item. A lone
// portion has all the items. Objects from `floor` on were made for the item.
std::vector<Value> comprehensions_of(Machine& machine, const Selection& selection,
                                     const std::vector<Portion>& portions, std::uint32_t floor);

// The elements of that array, which are Integers, are added to `start`. The result is empty if that
// might overflow, or if one is no sum of a term of the item and a term of the run.
std::optional<ir::Number> sum_of(Machine& machine, const Selection& selection,
                                 const std::vector<Portion>& portions, ir::Number start);

// This drops the repeats, if each follows on what it repeats. The result is null otherwise.
Comprehension* without_repeats(Machine& machine, Comprehension& comprehension);

}  // namespace pwc::frontend::pbc::spans
