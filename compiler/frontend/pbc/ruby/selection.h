// The items of a span, and spreads over only some of them.
//
// Those that a filter keeps are listed in a table, once for all dates. The spread then counts
// through the stretch of the table that lies between the span's ends.

#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "compiler/frontend/pbc/ruby/spans.h"

namespace pwc::frontend::pbc {

// From `first` by `step`, which is not 0, while `last` has not been passed.
struct ItemRange {
  ir::Number first;
  ir::Number last;
  int step = 1;
};

struct Selection {
  ItemRange range;

  // If there are any, only these, in the range's order. They start at its first.
  std::vector<std::int64_t> only;
};

// Some items, and the values that each of them stands for.
struct Portion {
  time::DaySet items;
  std::vector<Value> group;
};

ItemRange range_of(const Spread& spread);
bool is_empty(Machine& machine, const ItemRange& range);
ir::Number count_items(Machine& machine, const ItemRange& range);
ir::Number last_item(Machine& machine, const Selection& selection);

// These are over all the project's dates. A range that reaches too far for tables has no bounds.
std::int64_t longest_length(Machine& machine, const ItemRange& range);
std::optional<ir::Bounds> reach_of(Machine& machine, const ItemRange& range);

// Each item that the range has on any live day, in its order. It must have a reach.
std::vector<std::int64_t> possible_items(Machine& machine, const ItemRange& range);

// The first of its items that is one of `wanted`, if any is. With any wanted, it must have a reach.
std::optional<ir::Number> first_among(Machine& machine, const ItemRange& range,
                                      const time::DaySet& wanted);

// The parts of an array that has the group of its portion for each item. A lone portion has all
// the items. Objects from `floor` on were made for the item.
std::vector<Value> spreads_of(Machine& machine, const Selection& selection,
                              const std::vector<Portion>& portions, std::uint32_t floor);

// `start` plus the elements of that array, which are Integers. Nothing if that might overflow, or
// if one is no sum of a term of the item and a term of the run.
std::optional<ir::Number> sum_of(Machine& machine, const Selection& selection,
                                 const std::vector<Portion>& portions, ir::Number start);

// The spread without its repeats, if each follows on what it repeats. Null otherwise.
Spread* without_repeats(Machine& machine, Spread& spread);

}  // namespace pwc::frontend::pbc
