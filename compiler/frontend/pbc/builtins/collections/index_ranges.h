// The places in an Array that the arguments of a call ask for.

#pragma once

#include <cstdint>
#include <optional>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc::collections {

// Some neighbouring elements. It may reach past the end of its array.
struct IndexRange {
  std::int64_t begin;
  std::int64_t length;
};

// Of the receiver.
std::int64_t length_of(const Call& call);

// Pins an index or a length. All beyond the limits of any array are alike, which rules out
// overflow.
std::int64_t pin_position(Machine& machine, const Value& value);

std::int64_t counted_from_start(std::int64_t position, std::int64_t size);

// Of a Range. Raises RangeError if it starts before the array.
IndexRange expect_indexes(Machine& machine, const Value& range, std::int64_t size);

// The elements that a range, or a start and a length, ask for. Nothing if they start outside.
std::optional<IndexRange> indexes_to_read(const Call& call);

// The argument of `first`, `last` and the like, cut to the array's length before it is pinned.
std::int64_t length_to_take(const Call& call, const char* complaint);

// This copies the elements at `indexes`, which lie inside the receiver.
Array& elements_in(const Call& call, IndexRange indexes);

}  // namespace pwc::frontend::pbc::collections
