// Walks anything that has `each`, and hands what it yields to a block.

#pragma once

#include <functional>
#include <vector>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc::collections {

// What `each` yields at one time.
struct Element {
  Value value;

  // Whether `value` is an Array that was made to hold several yielded values.
  bool is_packed = false;
};

Element pack(Machine& machine, const std::vector<Value>& values);

void each_element(Machine& machine, const Value& source,
                  const std::function<void(const Element&)>& visit);

// The same, but one visit may stand for many elements of a span. So it must keep no state of its
// own, other than arrays to which it adds with `push`.
void each_at_once(Machine& machine, const Value& source,
                  const std::function<void(const Element&)>& visit);

// Stops at the first element for which `is_done` is true, and says whether there was one.
bool each_until(Machine& machine, const Value& source,
                const std::function<bool(const Element&)>& is_done);

// The same, under the terms of `each_at_once`. The call that gives true is for one element alone.
// `index` is set before each call.
bool find_at_once(Machine& machine, const Value& source,
                  const std::function<bool(const Element&)>& is_done, ir::Number* index = nullptr);

// A visitor may remove entries and change values. Adding a key raises, as in Ruby.
void each_entry(Machine& machine, Hash& hash,
                const std::function<void(const Value& key, const Value& value)>& visit);

// A new array of all the elements, with no spans in it.
Array& elements_of(Machine& machine, const Value& source);

// Yields the values apart, as `map` does. Methods such as `select` yield them as one array.
Value yield_parts(const Call& call, const Element& element);

// A block for the length of one call. Ruby code can keep a block, so this one is disarmed before
// what it refers to goes out of scope.
class BorrowedBlock {
 public:
  BorrowedBlock(Machine& machine, std::function<Value(const Element&)> code);
  ~BorrowedBlock();

  BorrowedBlock(const BorrowedBlock&) = delete;
  BorrowedBlock& operator=(const BorrowedBlock&) = delete;

  Proc& proc() const { return proc_; }

 private:
  std::function<Value(const Element&)> code_;
  Proc& proc_;
};

}  // namespace pwc::frontend::pbc::collections
