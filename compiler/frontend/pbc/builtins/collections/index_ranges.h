// These functions find the places in an Array that the arguments of a call ask for.

#pragma once

#include <cstdint>
#include <optional>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc::collections {

// A range covers neighbouring elements, and may reach past the end of its array.
struct IndexRange {
  std::int64_t begin;
  std::int64_t length;
};

// The length is that of the receiver.
std::int64_t length_of(const Call& call);

// The value is an index or a length. All beyond the limits of any array are pinned alike, which
// rules out overflow.
std::int64_t pin_position(Machine& machine, const Value& value);

std::int64_t counted_from_start(std::int64_t position, std::int64_t size);

// The value is a Range. One that starts before the array raises RangeError.
IndexRange expect_indexes(Machine& machine, const Value& range, std::int64_t size);

// The arguments are a range, or a start and a length. The result is empty if they start outside.
std::optional<IndexRange> indexes_to_read(const Call& call);

// The argument of `first`, `last` and the like is cut to the array's length before it is pinned.
std::int64_t length_to_take(const Call& call, const char* complaint);

// This copies the elements at `indexes`, which lie inside the receiver.
Array& elements_in(const Call& call, IndexRange indexes);

}  // namespace pwc::frontend::pbc::collections
