// Every value can do these things. Each is quick for built-in values, and otherwise calls the Ruby
// method. The comparisons record a guard on their answer, never on their operands.

#pragma once

#include <cstddef>
#include <optional>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc {

// This is Ruby's `equal?`.
bool is_same(Machine& machine, const Value& left, const Value& right);

// Ruby's `==` is quick for nil, booleans, and two Integers, Strings, Symbols, Dates, Arrays or
// Hashes.
bool is_equal(Machine& machine, const Value& left, const Value& right);

// Hash keys are told apart by `eql?`.
bool is_same_key(Machine& machine, const Value& left, const Value& right);

// This is Ruby's `===`.
bool is_case_equal(Machine& machine, const Value& pattern, const Value& value);

// The result has the sign of `left <=> right`, which may depend on the date, and is empty if the
// two cannot be compared. It is quick for two Integers, Strings, Symbols or Dates.
std::optional<ir::Number> order_of(Machine& machine, const Value& left, const Value& right);

// These raise ArgumentError if the two cannot be compared.
bool is_less(Machine& machine, const Value& left, const Value& right);
bool is_greater(Machine& machine, const Value& left, const Value& right);

// This is `to_s`, as interpolation calls it. It is quick for nil, booleans, Integers, Strings and
// Symbols.
ir::Text to_text(Machine& machine, const Value& value);

ir::Text inspect(Machine& machine, const Value& value);

// As in Ruby's messages, the name is "nil", "true", or that of the value's class.
std::string type_name(Machine& machine, const Value& value);

}  // namespace pwc::frontend::pbc
