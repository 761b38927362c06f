#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <numeric>
#include <string>

#include "compiler/frontend/pbc/builtins/numbers/exact.h"
#include "compiler/frontend/pbc/builtins/numbers/methods.h"
#include "compiler/frontend/pbc/ruby/lift.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc::numbers {
namespace {

constexpr std::int64_t top_bit = 63;

// Only a lifted method may ask, since the receiver must be a constant.
std::int64_t own_value(const Call& call) {
  return call.receiver<Integer>().expect_constant();
}

std::int64_t integer_operand(const Call& call, std::size_t index = 0) {
  if (!call[index].is<Integer>()) {
    call.machine.raise("TypeError", "not an integer");
  }
  return call.integer(index);
}

Value successor(Call& call) {
  return sum(call.machine, call.receiver<Integer>(), 1);
}

Value predecessor(Call& call) {
  return difference(call.machine, call.receiver<Integer>(), 1);
}

Value is_odd(Call& call) {
  return call.machine.witness().holds(call.machine.algebra().modulo(call.receiver<Integer>(), 2));
}

Value is_even(Call& call) {
  return !is_odd(call).is_truthy();
}

Value ordinal(Call& call) {
  return call.self;
}

Value byte_size(Call& /*call*/) {
  return sizeof(std::int64_t);
}

Value text_in_radix(Call& call) {
  const std::int64_t radix = call.integer(0);
  if (radix < 2 || radix > 36) {
    call.machine.raise("ArgumentError", "invalid radix " + std::to_string(radix));
  }

  std::array<char, 72> buffer{};
  char* end =
      std::to_chars(buffer.begin(), buffer.end(), own_value(call), static_cast<int>(radix)).ptr;
  return call.machine.string(std::string(buffer.begin(), end));
}

Value integer_text(Call& call) {
  if (call.size() > 0 && call.number(0) != Integer(10)) {
    return lift(call, text_in_radix);
  }
  return call.machine.string(call.machine.texts().digits(call.receiver<Integer>()));
}

Value character(Call& call) {
  Machine& machine = call.machine;
  const std::int64_t code = own_value(call);
  const bool is_unicode = call.size() > 0 && to_text(machine, call[0]) == ir::Text("UTF-8");

  if (code < 0 || (code > UINT8_MAX && call.size() == 0)) {
    machine.raise("RangeError", std::to_string(code) + " out of char range");
  }
  if (code > INT8_MAX && !is_unicode) {
    machine.refuse("strings are always UTF-8, and this character would not be",
                   "write `chr('UTF-8')`");
  }
  return machine.send(machine.string(""), "<<", {code});
}

Value digit_list(Call& call) {
  Machine& machine = call.machine;
  const std::int64_t radix = call.size() > 0 ? call.integer(0) : 10;
  std::int64_t rest = own_value(call);

  if (radix < 2) {
    machine.raise("ArgumentError",
                  radix < 0 ? "negative radix" : "invalid radix " + std::to_string(radix));
  }
  if (rest < 0) {
    machine.raise("Math::DomainError", "out of domain");
  }

  std::vector<Value> digits;
  do {
    digits.emplace_back(rest % radix);
    rest /= radix;
  } while (rest > 0);
  return machine.array(std::move(digits));
}

Value gcd(Call& call) {
  return std::gcd(magnitude(call.machine, own_value(call)).expect_constant(),
                  magnitude(call.machine, integer_operand(call)).expect_constant());
}

Value lcm(Call& call) {
  const std::int64_t common = gcd(call).as<Integer>()->expect_constant();
  if (common == 0) {
    return 0;
  }
  return magnitude(call.machine, product(call.machine, own_value(call) / common, call.integer(0)));
}

Value gcd_and_lcm(Call& call) {
  return call.machine.array({gcd(call), lcm(call)});
}

Value modular_power(Call& call) {
  __extension__ using Wide = __int128;

  std::int64_t exponent = integer_operand(call, 0);
  const std::int64_t divisor = integer_operand(call, 1);
  if (exponent < 0) {
    call.machine.raise("RangeError",
                       "Integer#pow() 1st argument cannot be negative when 2nd argument specified");
  }
  if (divisor == 0) {
    raise_zero_division(call.machine);
  }

  Wide result = 1;
  for (Wide base = own_value(call); exponent > 0; exponent /= 2) {
    if (exponent % 2 == 1) {
      result = result * base % divisor;
    }
    base = base * base % divisor;
  }
  return modulus(call.machine, static_cast<std::int64_t>(result), divisor);
}

Value integer_power(Call& call) {
  if (call.size() == 2) {
    return lift(call, modular_power);
  }
  return call.machine.send(call.self, "**", {call[0]});
}

std::int64_t bit_operand(const Call& call) {
  if (!call[0].is<Integer>()) {
    call.machine.raise("TypeError",
                       type_name(call.machine, call[0]) + " can't be coerced into Integer");
  }
  return call.integer(0);
}

Value bit_and(Call& call) {
  return own_value(call) & bit_operand(call);
}

Value bit_or(Call& call) {
  return own_value(call) | bit_operand(call);
}

Value bit_xor(Call& call) {
  return own_value(call) ^ bit_operand(call);
}

Value bit_not(Call& call) {
  return call.machine.algebra().subtract(-1, call.receiver<Integer>());
}

std::int64_t shifted_left(Machine& machine, std::int64_t value, std::int64_t places) {
  if (places <= 0 || value == 0) {
    return value >> -std::clamp<std::int64_t>(places, -top_bit, 0);
  }
  return product(machine, value, power(machine, 2, places)).expect_constant();
}

Value shift_left(Call& call) {
  return shifted_left(call.machine, own_value(call), call.integer(0));
}

Value shift_right(Call& call) {
  return shifted_left(call.machine, own_value(call), -std::max(call.integer(0), -INT64_MAX));
}

Value bit_at(Call& call) {
  if (call.size() == 2 || call[0].is<Range>()) {
    call.machine.refuse("pwc takes one bit of an Integer at a time", "use `>>` and `&`");
  }

  const std::int64_t index = call.integer(0);
  return index < 0 ? 0 : (own_value(call) >> std::min(index, top_bit)) & 1;
}

Value bit_length(Call& call) {
  const std::int64_t value = own_value(call);
  return std::bit_width(static_cast<std::uint64_t>(value < 0 ? ~value : value));
}

Value has_all_bits(Call& call) {
  return (~own_value(call) & call.integer(0)) == 0;
}

Value has_any_bits(Call& call) {
  return (own_value(call) & call.integer(0)) != 0;
}

Value has_no_bits(Call& call) {
  return (own_value(call) & call.integer(0)) == 0;
}

Value constant_square_root(Call& call) {
  const std::int64_t value = call.integer(0);
  if (value < 0) {
    call.machine.raise("Math::DomainError", "Numerical argument is out of domain - \"isqrt\"");
  }

  // A double may round a large number up to the next square.
  const auto root = static_cast<std::int64_t>(std::sqrt(static_cast<double>(value)));
  return root > 0 && root > value / root ? root - 1 : root;
}

Value integer_square_root(Call& call) {
  call.self = {};
  return lift(call, constant_square_root);
}

Value try_convert(Call& call) {
  return call.machine.responds_to(call[0], "to_int") ? call.machine.send(call[0], "to_int")
                                                     : Value();
}

}  // namespace

void add_integer(Library& library) {
  BuiltinClass& integer = library.define_class("Integer");

  integer.methods.add({
      {"succ next", successor},
      {"pred", predecessor},
      {"odd?", is_odd},
      {"even?", is_even},
      {"ord", ordinal},
      {"size", byte_size},
      {"to_s inspect", integer_text, {0, 1}},
      {"chr", character, {0, 1}, Trait::Pure},
      {"digits", digit_list, {0, 1}, Trait::Pure},
      {"gcd", gcd, 1, Trait::Pure},
      {"lcm", lcm, 1, Trait::Pure},
      {"gcdlcm", gcd_and_lcm, 1, Trait::Pure},
      {"pow", integer_power, {1, 2}},
      {"&", bit_and, 1, Trait::Pure},
      {"|", bit_or, 1, Trait::Pure},
      {"^", bit_xor, 1, Trait::Pure},
      {"~", bit_not},
      {"<<", shift_left, 1, Trait::Pure},
      {">>", shift_right, 1, Trait::Pure},
      {"[]", bit_at, {1, 2}, Trait::Pure},
      {"bit_length", bit_length, 0, Trait::Pure},
      {"allbits?", has_all_bits, 1, Trait::Pure},
      {"anybits?", has_any_bits, 1, Trait::Pure},
      {"nobits?", has_no_bits, 1, Trait::Pure},
  });

  integer.class_methods.add({
      {"sqrt", integer_square_root, 1},
      {"try_convert", try_convert, 1},
  });
}

}  // namespace pwc::frontend::pbc::numbers
