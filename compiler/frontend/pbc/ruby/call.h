#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/frontend/pbc/ruby/objects.h"

namespace pwc::frontend::pbc {

// A built-in method sees its call in this form. An accessor that finds the wrong type raises
// TypeError.
struct Call {
  Machine& machine;
  Value self;

  // The name is the alias by which the method was called.
  std::string_view name;

  std::vector<Value> arguments;
  Proc* block = nullptr;

  // This is true if the last argument is a Hash that was written as keywords.
  bool has_keywords = false;

  // `T` is the class in whose table the method stands.
  template <class T>
  auto& receiver() const {
    return *self.as<T>();
  }

  std::size_t size() const { return arguments.size(); }

  // An index past the last argument gives nil.
  Value operator[](std::size_t index) const { return index < size() ? arguments[index] : Value(); }

  // These keep what depends on the date symbolic. A Float or a Rational is cut to an Integer.
  ir::Number number(std::size_t index) const;
  const ir::Text& text(std::size_t index) const;
  Array& array(std::size_t index) const;
  Hash& hash(std::size_t index) const;

  // These pin what depends on the date. `word` takes a String or a Symbol.
  std::int64_t integer(std::size_t index) const;
  double real(std::size_t index) const;
  std::string string(std::size_t index) const;
  std::string word(std::size_t index) const;

  // The keywords are removed from the arguments, and each of `names` gives its value or nil. Any
  // other keyword raises ArgumentError.
  std::vector<Value> take_keywords(const std::vector<std::string_view>& names);

  // A block with several parameters spreads a lone array over them. A call with no block raises.
  Value yield(std::vector<Value> values) const;

  // This form is for a loop that ignores the block's value: see `call_for_effect`.
  void yield_for_effect(std::vector<Value> values) const;
};

// The accessors are built on these conversions.
ir::Number expect_number(Machine& machine, const Value& value);
double expect_real(Machine& machine, const Value& value);
const ir::Text& expect_text(Machine& machine, const Value& value);
std::string expect_word(Machine& machine, const Value& value);
Array& expect_array(Machine& machine, const Value& value);
Hash& expect_hash(Machine& machine, const Value& value);

}  // namespace pwc::frontend::pbc
