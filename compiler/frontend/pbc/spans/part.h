// A job's lists keep their spans all the way into the plan.

#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc::spans {

// A part of a list is one element, or a span of them.
class Part {
 public:
  using Adder = std::function<void(const Part&)>;
  using TextStore = std::function<plan::TextId(const Value&)>;

  explicit Part(const Value& element) : value_(element) {}

  // A span gives no element.
  std::optional<Value> element() const;

  // This makes a new array that has only this part.
  Array& to_array(Machine& machine) const;

  // This tells where its first value was made, if that is a String.
  std::optional<source::Location> origin() const;

  // The loop that is running calls `add` when it is over, with what the part is for all its items.
  // `list` and `site` name a list that the loop's body has no way to read.
  void add_after_loop(Machine& machine, const void* list, std::size_t site, Adder add) const;

  // The result has an entry for an element, and one for each value that an item of a span has.
  plan::List entries(Machine& machine, const TextStore& store) const;

 private:
  Value value_;
};

std::vector<Part> parts_of(Array& array);

// The entries of these parts list the elements in the array's order, which may take unrolling.
std::vector<Part> parts_in_order(Machine& machine, Array& array);

}  // namespace pwc::frontend::pbc::spans
