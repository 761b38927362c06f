// These functions walk anything that has `each`, and hand what it yields to a block.

#pragma once

#include <functional>
#include <vector>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc::collections {

// An element is what `each` yields at one time.
struct Element {
  Value value;

  // A packed `value` is an Array that was made to hold several yielded values.
  bool is_packed = false;
};

Element pack(Machine& machine, const std::vector<Value>& values);

void each_element(Machine& machine, const Value& source,
                  const std::function<void(const Element&)>& visit);

// Unlike in `each_element`, one visit may stand for many elements of a span. So `visit` must keep
// no state of its own, other than arrays to which it adds with `push`.
void each_at_once(Machine& machine, const Value& source,
                  const std::function<void(const Element&)>& visit);

// The walk stops at the first element for which `is_done` is true, and says whether there was one.
bool each_until(Machine& machine, const Value& source,
                const std::function<bool(const Element&)>& is_done);

// This is `each_until` under the terms of `each_at_once`. The call that gives true is for one
// element alone. `index` is set before each call.
bool find_at_once(Machine& machine, const Value& source,
                  const std::function<bool(const Element&)>& is_done, ir::Number* index = nullptr);

// A visitor may remove entries and change values. Adding a key raises, as in Ruby.
void each_entry(Machine& machine, Hash& hash,
                const std::function<void(const Value& key, const Value& value)>& visit);

// The array is new, and has no spans in it.
Array& elements_of(Machine& machine, const Value& source);

// The values are yielded apart, as by `map`. Methods such as `select` yield them as one array.
Value yield_parts(const Call& call, const Element& element);

// The block is lent for the length of one call. Ruby code can keep a block, so this one is disarmed
// before what it refers to goes out of scope.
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
