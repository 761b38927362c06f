// An Integer has 64 bits, but `hexdigest.to_i(16) % 8` is how many scripts choose a shard. So a
// longer hexadecimal number is kept as its digits, and has the few methods that give an Integer.

#include "compiler/frontend/pbc/builtins/text/long_hex.h"

#include <algorithm>
#include <string>

#include <absl/numeric/int128.h>
#include <absl/strings/ascii.h>

#include "compiler/frontend/pbc/builtins/text/methods.h"
#include "compiler/frontend/pbc/builtins/text/strings.h"

namespace pwc::frontend::pbc::strings {
namespace {
namespace long_hex {

constexpr std::string_view class_name = "Integer::Long";
constexpr std::string_view digits_variable = "digits";

constexpr const char* help =
    "of a number past 64 bits, take the remainder with `%`, or read only 15 digits, as in "
    "`hex[0, 15].to_i(16)`";

constexpr std::size_t digits_in_an_integer = 16;

Value plain_is_long(Call& call) {
  std::string_view digits = self_string(call);
  digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));

  const bool is_long = digits.size() > digits_in_an_integer ||
                       (digits.size() == digits_in_an_integer && digits.front() > '7');
  return is_long && std::ranges::all_of(digits, absl::ascii_isxdigit);
}

Value plain_remainder(Call& call) {
  const std::int64_t divisor = call.integer(0);
  if (divisor == 0) {
    call.machine.raise("ZeroDivisionError", "divided by 0");
  }

  absl::int128 rest = 0;
  for (const char digit : self_string(call)) {
    rest = (rest * 16 + std::stoi(std::string(1, digit), nullptr, 16)) % divisor;
  }
  return static_cast<std::int64_t>(divisor < 0 && rest != 0 ? rest + divisor : rest);
}

[[noreturn]] Value refuse(Call& call) {
  call.machine.refuse("this number does not fit in 64 bits", help);
}

Value remainder(Call& call) {
  if (!call[0].is<Integer>()) {
    refuse(call);
  }
  return lifted(call.machine, plain_remainder, Trait::Pure,
                call.receiver<Instance>().get(digits_variable), {call[0]});
}

}  // namespace long_hex
}  // namespace

std::optional<Value> read_long_hex(const Call& call) {
  Machine& machine = call.machine;
  if (!lifted(machine, long_hex::plain_is_long, Trait::Pure, call.self).is_truthy()) {
    return std::nullopt;
  }

  auto& number = machine.make<Instance>(&machine.builtin_class(long_hex::class_name));
  number.set(long_hex::digits_variable, machine.string(self_text(call)));
  return number;
}

void add_long_hex(Library& library) {
  BuiltinClass& type = library.define_class(long_hex::class_name);
  type.parent = "BasicObject";
  type.methods.add({
      {"% modulo", long_hex::remainder, 1},
      {"method_missing", long_hex::refuse, {1, Arity::any}},
  });
  type.methods.refuse("== != coerce", long_hex::help);
}

}  // namespace pwc::frontend::pbc::strings
