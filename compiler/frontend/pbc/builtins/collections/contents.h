// These functions build, copy and look into collections, within the machine's budgets.

#pragma once

#include <cstddef>
#include <string>

#include "compiler/frontend/pbc/ruby/machine.h"
#include "compiler/frontend/pbc/spans/arrays.h"

namespace pwc::frontend::pbc::collections {

using spans::push;

// Spans stay spans in the copy.
Array& copy_of(Machine& machine, const Array& array);

// `entries_of` copies the entries alone, and `copy_of` the default as well.
Hash& entries_of(Machine& machine, const Hash& hash);
Hash& copy_of(Machine& machine, const Hash& hash);

// The elements become the keys of a Hash, in which they can be looked up.
Hash& index_of(Machine& machine, const Value& source);

Array& pair_of(Machine& machine, const Value& first, const Value& second);

// This is `hash[key]`.
Value value_or_default(Machine& machine, Hash& hash, const Value& key);

// The charge is for shifting or copying in bulk, which is far quicker than looking at each element.
void spend_on_moving(Machine& machine, std::size_t elements);

// The result is null unless the value is an Array or has `to_ary`.
Array* try_array(Machine& machine, const Value& value);

// The count is the first argument, pinned. A negative one raises ArgumentError with `complaint`.
std::size_t count_argument(const Call& call, const char* complaint);

// `dig` goes on from `value`, to which its first argument has led.
Value dig_further(const Call& call, const Value& value);

// `dup` and `clone` end here, once `copy` has the receiver's contents.
Value finish_copy(Call& call, Object& copy);

// The new Instance has the class and the variables of the receiver.
Instance& copy_instance(const Call& call);

std::string class_name_of(Machine& machine, const Value& value);

// Such a text can grow without end, so it is added to within the budgets.
void append_text(Machine& machine, ir::Text& text, const ir::Text& more);

// A check marks an object, or a pair of them, as being inspected or compared. That ends the
// recursion over data that holds itself.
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
