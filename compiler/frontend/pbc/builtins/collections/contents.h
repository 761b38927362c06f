// Builds, copies and looks into collections, within the machine's budgets.

#pragma once

#include <cstddef>
#include <string>

#include "compiler/frontend/pbc/ruby/machine.h"
#include "compiler/frontend/pbc/spans/arrays.h"

namespace pwc::frontend::pbc::collections {

using spans::push;

// Keeps spans.
Array& copy_of(Machine& machine, const Array& array);

// The entries alone, and then with the default as well.
Hash& entries_of(Machine& machine, const Hash& hash);
Hash& copy_of(Machine& machine, const Hash& hash);

// A Hash with the elements as its keys, to look them up in.
Hash& index_of(Machine& machine, const Value& source);

Array& pair_of(Machine& machine, const Value& first, const Value& second);

// `hash[key]`
Value value_or_default(Machine& machine, Hash& hash, const Value& key);

// For shifting or copying elements in bulk, which is far quicker than looking at each.
void spend_on_moving(Machine& machine, std::size_t elements);

// The value as an Array, if it is one or has `to_ary`.
Array* try_array(Machine& machine, const Value& value);

// The first argument, pinned. A negative one raises ArgumentError with `complaint`.
std::size_t count_argument(const Call& call, const char* complaint);

// What `dig` gives once its first argument has led to `value`.
Value dig_further(const Call& call, const Value& value);

// What `dup` or `clone` gives, once `copy` has the receiver's contents.
Value finish_copy(Call& call, Object& copy);

// An Instance with the class and the variables of the receiver.
Instance& copy_instance(const Call& call);

std::string class_name_of(Machine& machine, const Value& value);

// Adds to a text that can grow without end.
void append_text(Machine& machine, ir::Text& text, const ir::Text& more);

// Marks an object, or a pair of them, as being inspected or compared. That ends the recursion over
// data that holds itself.
class RecursionCheck {
 public:
  RecursionCheck(Machine& machine, const Object& object, const Object* other = nullptr);
  ~RecursionCheck();

  RecursionCheck(const RecursionCheck&) = delete;
  RecursionCheck& operator=(const RecursionCheck&) = delete;

  bool is_repeated() const { return is_repeated_; }

 private:
  Machine::NestingLevel level_;
  const Object* object_;
  const Object* other_;
  bool is_repeated_;
};

}  // namespace pwc::frontend::pbc::collections
