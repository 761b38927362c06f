// What every value can do. Each is quick for built-in values, and otherwise calls the Ruby method.
// The comparisons record a guard on their answer, never on their operands.

#pragma once

#include <cstddef>
#include <optional>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc {

// `equal?`
bool is_same(Machine& machine, const Value& left, const Value& right);

// `==`. Knows nil, booleans, and two Integers, Strings, Symbols, Dates, Arrays or Hashes.
bool is_equal(Machine& machine, const Value& left, const Value& right);

// `eql?`, by which hash keys are told apart.
bool is_same_key(Machine& machine, const Value& left, const Value& right);

// `===`
bool is_case_equal(Machine& machine, const Value& pattern, const Value& value);

// A number with the sign of `left <=> right`, which may depend on the date. Nothing if the two
// cannot be compared. Knows two Integers, Strings, Symbols or Dates.
std::optional<ir::Number> order_of(Machine& machine, const Value& left, const Value& right);

// These raise ArgumentError if the two cannot be compared.
bool is_less(Machine& machine, const Value& left, const Value& right);
bool is_greater(Machine& machine, const Value& left, const Value& right);

// `to_s`, as interpolation calls it. Knows nil, booleans, Integers, Strings and Symbols.
ir::Text to_text(Machine& machine, const Value& value);

// `inspect`
ir::Text inspect(Machine& machine, const Value& value);

// "nil", "true", or the name of its class, as Ruby's messages put it.
std::string type_name(Machine& machine, const Value& value);

}  // namespace pwc::frontend::pbc
