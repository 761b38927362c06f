#include "compiler/frontend/pbc/ruby/call.h"

#include <algorithm>

#include <fmt/core.h>

#include "compiler/frontend/pbc/ruby/dispatch.h"
#include "compiler/frontend/pbc/ruby/gaps.h"
#include "compiler/frontend/pbc/ruby/procs.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc {
namespace {

[[noreturn]] void raise_no_conversion(Machine& machine, const Value& value, std::string_view type) {
  if (value.is_nil() && type == "Integer") {
    raise_about(machine, value, "TypeError", "no implicit conversion from nil to integer");
  }
  raise_about(machine, value, "TypeError",
              fmt::format("no implicit conversion of {} into {}", type_name(machine, value), type));
}

// The value becomes a `T` through Ruby's method of implicit conversion, if it has that.
template <class T>
T& converted(Machine& machine, const Value& value, std::string_view method, std::string_view type) {
  T* object = value.as<T>();
  if (object == nullptr && value.is<Instance>() && machine.responds_to(value, method)) {
    object = machine.send(value, method).as<T>();
  }

  if (object == nullptr) {
    raise_no_conversion(machine, value, type);
  }
  return *object;
}

// As in Ruby, the built-in method is used. A script's own could change what the caller is working
// on.
Value truncated(Machine& machine, const Value& fraction) {
  Class& type = machine.class_of(fraction);
  Call call{machine, fraction, "to_i"};
  return invoke({.builtin = type.builtin_methods->find(call.name), .owner = &type}, call);
}

void prepare_to_yield(const Call& call, std::vector<Value>& values) {
  const Proc* block = call.block;
  if (block == nullptr) {
    call.machine.raise("LocalJumpError", "no block given (yield)");
  }

  // `hash.map(&lambda)` gives the key and the value apart to a lambda that wants two.
  if (block->is_lambda && values.size() == 1 && values.front().is<Array>() && block->arity() > 1) {
    values = values.front().as<Array>()->items(call.machine);
  }
}

}  // namespace

ir::Number expect_number(Machine& machine, const Value& value) {
  const bool is_fraction = value.is<Float>() || value.is<Rational>();
  const Value whole = is_fraction ? truncated(machine, value) : value;

  if (!whole.is<Integer>()) {
    raise_no_conversion(machine, value, "Integer");
  }
  return *whole.as<Integer>();
}

double expect_real(Machine& machine, const Value& value) {
  Witness& witness = machine.witness();

  if (const auto* real = value.as<Float>()) {
    return Float{witness.pin(real->bits)}.expect_constant();
  }
  if (const auto* integer = value.as<Integer>()) {
    return static_cast<double>(witness.pin(*integer));
  }
  if (const auto* ratio = value.as<Rational>()) {
    return static_cast<double>(witness.pin(ratio->numerator)) /
           static_cast<double>(ratio->denominator);
  }
  machine.raise("TypeError", fmt::format("can't convert {} into Float", type_name(machine, value)));
}

const ir::Text& expect_text(Machine& machine, const Value& value) {
  const ir::Text& text = converted<String>(machine, value, "to_str", "String").text;

  // Nearly every caller copies the text or goes through it.
  machine.spend(std::ssize(text.literals()) / Budget::copied_bytes_per_step);
  return text;
}

std::string expect_word(Machine& machine, const Value& value) {
  const Symbol* symbol = value.as<Symbol>();
  return machine.witness().pin(symbol != nullptr ? symbol->text : expect_text(machine, value));
}

Array& expect_array(Machine& machine, const Value& value) {
  return converted<Array>(machine, value, "to_ary", "Array");
}

Hash& expect_hash(Machine& machine, const Value& value) {
  return converted<Hash>(machine, value, "to_hash", "Hash");
}

ir::Number Call::number(std::size_t index) const {
  return expect_number(machine, (*this)[index]);
}

const ir::Text& Call::text(std::size_t index) const {
  return expect_text(machine, (*this)[index]);
}

Array& Call::array(std::size_t index) const {
  return expect_array(machine, (*this)[index]);
}

Hash& Call::hash(std::size_t index) const {
  return expect_hash(machine, (*this)[index]);
}

std::int64_t Call::integer(std::size_t index) const {
  return machine.witness().pin(number(index));
}

double Call::real(std::size_t index) const {
  return expect_real(machine, (*this)[index]);
}

std::string Call::string(std::size_t index) const {
  return machine.witness().pin(text(index));
}

std::string Call::word(std::size_t index) const {
  return expect_word(machine, (*this)[index]);
}

std::vector<Value> Call::take_keywords(const std::vector<std::string_view>& names) {
  std::vector<Value> values(names.size());
  if (!has_keywords) {
    return values;
  }

  const Hash& keywords = hash(size() - 1);
  arguments.pop_back();
  has_keywords = false;

  for (const auto& [key, value] : keywords.entries()) {
    const auto known =
        key.is<Symbol>() ? std::ranges::find(names, expect_word(machine, key)) : names.end();
    if (known == names.end()) {
      machine.raise("ArgumentError", ir::Text("unknown keyword: ") + inspect(machine, key));
    }
    values[known - names.begin()] = value;
  }
  return values;
}

Value Call::yield(std::vector<Value> values) const {
  prepare_to_yield(*this, values);
  return machine.call(*block, std::move(values));
}

void Call::yield_for_effect(std::vector<Value> values) const {
  prepare_to_yield(*this, values);
  call_for_effect(machine, *block, std::move(values));
}

}  // namespace pwc::frontend::pbc
