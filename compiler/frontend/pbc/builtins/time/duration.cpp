// ActiveSupport's durations, such as `3.days`, are made and combined here.

#include <algorithm>
#include <string>

#include <fmt/core.h>

#include "compiler/frontend/pbc/builtins/core/calls.h"
#include "compiler/frontend/pbc/builtins/numbers/exact.h"
#include "compiler/frontend/pbc/builtins/time/methods.h"
#include "compiler/frontend/pbc/builtins/time/shifts.h"
#include "compiler/frontend/pbc/ruby/definitions.h"
#include "compiler/frontend/pbc/ruby/dispatch.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc::dates {
namespace {
namespace durations {

constexpr std::string_view duration_class = "ActiveSupport::Duration";

// A number on the left of an operator is coerced into this class.
constexpr std::string_view scalar_class = "ActiveSupport::Duration::Scalar";

const ShiftUnit* unit_named(std::string_view start) {
  return std::ranges::find_if(shift_units,
                              [&](const ShiftUnit& unit) { return unit.name.starts_with(start); });
}

Duration& with_parts(Machine& machine, const Value& seconds, Duration::Parts parts) {
  return machine.make<Duration>(&machine.builtin_class(duration_class), seconds, std::move(parts));
}

// Parts of nothing are dropped, unless the whole is nothing.
Duration& without_empty_parts(Machine& machine, const Value& seconds, Duration::Parts parts) {
  if (!is_equal(machine, seconds, 0)) {
    std::erase_if(parts, [&](const auto& part) { return is_equal(machine, part.second, 0); });
  }
  return with_parts(machine, seconds, std::move(parts));
}

Duration& of_unit(Machine& machine, const Value& count, const ShiftUnit* unit) {
  return with_parts(machine, machine.send(count, "*", {unit->seconds}), {{unit, count}});
}

// The seconds are shared out among the units, from the largest down.
Duration& of_seconds(Machine& machine, const Value& seconds) {
  const Value sign = machine.send(seconds, "<=>", {0});
  Value rest = machine.send(machine.send(seconds, "round", {9}), "abs");

  Duration::Parts parts;
  for (const ShiftUnit& unit : shift_units) {
    if (unit.seconds == 1) {
      parts.emplace_back(&unit, machine.send(rest, "*", {sign}));
    } else if (!is_equal(machine, seconds, 0)) {
      parts.emplace_back(&unit,
                         machine.send(machine.send(rest, "div", {unit.seconds}), "*", {sign}));
      rest = machine.send(rest, "%", {unit.seconds});
    }
  }
  return without_empty_parts(machine, seconds, std::move(parts));
}

// The name of the call is that of the unit.
Value from_number(Call& call) {
  if (call.name.starts_with("fortnight")) {
    return of_unit(call.machine, call.machine.send(call.self, "*", {2}), unit_named("weeks"));
  }
  return of_unit(call.machine, call.self, unit_named(call.name));
}

Value seconds_of(const Value& value) {
  return value.is<Duration>() ? value.as<Duration>()->seconds : value;
}

Value expect_seconds(Machine& machine, const Value& value) {
  if (!numbers::is_number(seconds_of(value))) {
    machine.raise("TypeError", fmt::format("no implicit conversion of {} into {}",
                                           machine.class_of(value).name, duration_class));
  }
  return seconds_of(value);
}

Value build(Call& call) {
  return of_seconds(call.machine, expect_seconds(call.machine, call[0]));
}

Value plus(Call& call) {
  Machine& machine = call.machine;
  const Value seconds = machine.send(seconds_of(call.self), "+", {seconds_of(call[0])});
  const Duration& other = call[0].is<Duration>() ? *call[0].as<Duration>()
                                                 : of_unit(machine, call[0], unit_named("seconds"));

  Duration::Parts parts = call.receiver<Duration>().parts;
  for (const auto& [unit, count] : other.parts) {
    const auto same = std::ranges::find(parts, unit, &Duration::Parts::value_type::first);
    if (same == parts.end()) {
      parts.emplace_back(unit, count);
    } else {
      same->second = machine.send(same->second, "+", {count});
    }
  }
  return without_empty_parts(machine, seconds, std::move(parts));
}

Value minus(Call& call) {
  return call.machine.send(call.self, "+", {call.machine.send(call[0], "-@")});
}

// The call's operator is applied to the seconds and to each part.
Value scale(Call& call) {
  Machine& machine = call.machine;
  const Duration& duration = call.receiver<Duration>();

  std::vector<Value> operands;
  if (call.size() > 0) {
    operands.push_back(expect_seconds(machine, call[0]));
  }

  const Value seconds = machine.send(duration.seconds, call.name, operands);
  if (call.name == "/" && call[0].is<Duration>()) {
    return seconds;
  }

  Duration::Parts parts = duration.parts;
  for (auto& [unit, count] : parts) {
    count = machine.send(count, call.name, operands);
  }

  // Only a division can leave a lone part with nothing, and asking would record a guard.
  return parts.size() == 1 && call.name != "/"
             ? with_parts(machine, seconds, std::move(parts))
             : without_empty_parts(machine, seconds, std::move(parts));
}

Value modulo(Call& call) {
  Machine& machine = call.machine;
  return of_seconds(machine,
                    machine.send(seconds_of(call.self), "%", {expect_seconds(machine, call[0])}));
}

Value coerce(Call& call) {
  Machine& machine = call.machine;
  auto& scalar = machine.make<Duration>(&machine.builtin_class(scalar_class),
                                        expect_seconds(machine, call[0]), Duration::Parts());
  return machine.array({scalar, call.self});
}

// The number's seconds come after the duration's own parts.
Value scalar_arithmetic(Call& call) {
  Machine& machine = call.machine;
  const Value other = call.name == "-" ? machine.send(call[0], "-@") : call[0];

  if (call.name == "%") {
    return modulo(call);
  }
  return machine.send(other, call.name == "*" ? "*" : "+", {seconds_of(call.self)});
}

// The call goes to the seconds, and so do the durations among its arguments.
Value ask_seconds(Call& call) {
  Call inner = forwarded(call, seconds_of(call.self), call.name);
  std::ranges::transform(inner.arguments, inner.arguments.begin(), seconds_of);
  return send_public(inner);
}

Value missing_method(Call& call) {
  const std::string name = call.word(0);

  Call inner = forwarded(call, call.self, name);
  inner.arguments.erase(inner.arguments.begin());
  return ask_seconds(inner);
}

Value has_missing_method(Call& call) {
  return call.machine.responds_to(seconds_of(call.self), call.word(0));
}

Value is_kind(Call& call) {
  return call.machine.is_a(call.self, expect_class(call.machine, call[0])) ||
         ask_seconds(call).is_truthy();
}

Value is_same_duration(Call& call) {
  return call[0].is<Duration>() && ask_seconds(call).is_truthy();
}

Value itself(Call& call) {
  return call.self;
}

Value value(Call& call) {
  return seconds_of(call.self);
}

Value parts(Call& call) {
  Hash& hash = call.machine.hash();
  for (const auto& [unit, count] : call.receiver<Duration>().parts) {
    hash.store(call.machine, call.machine.symbol(std::string(unit->name)), count);
  }
  return hash;
}

// The call is named like `in_hours`.
Value in_unit(Call& call) {
  const Value seconds = call.machine.send(seconds_of(call.self), "to_i");
  const std::int64_t length = unit_named(call.name.substr(3))->seconds;
  return length == 1 ? seconds : call.machine.send(seconds, "fdiv", {length});
}

template <int sign>
Value move_moment(Call& call) {
  if (call.size() == 0) {
    call.machine.refuse(
        fmt::format("`{}` would count from the clock, but a plan holds for every date", call.name),
        fmt::format("give it the run's date, as in `{0}(Date.parse(_date_))`, or its time, as in "
                    "`{0}(@target_datetime)`",
                    call.name));
  }
  return moved_by_duration(call.machine, call[0], call.receiver<Duration>(), sign);
}

Value in_words(Call& call) {
  Machine& machine = call.machine;
  Duration::Parts parts = call.receiver<Duration>().parts;
  if (parts.empty()) {
    return machine.string(to_text(machine, seconds_of(call.self)) + " seconds");
  }
  std::ranges::sort(parts, {}, &Duration::Parts::value_type::first);

  ir::Text text;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    const auto& [unit, count] = parts[index];
    if (index > 0) {
      text.append_literal(parts.size() > 2 ? ", " : " ");
      text.append_literal(index + 1 == parts.size() ? "and " : "");
    }

    const std::size_t length = unit->name.size() - (is_equal(machine, count, 1) ? 1 : 0);
    text.append(to_text(machine, count) + " ").append_literal(unit->name.substr(0, length));
  }
  return machine.string(std::move(text));
}

void add_tables(Library& library) {
  library.define_class("Numeric").methods.add(
      {{"second seconds minute minutes hour hours day days week weeks fortnight fortnights",
        from_number}});
  library.define_class("Integer").methods.add({{"month months year years", from_number}});

  library.define_module("ActiveSupport");
  BuiltinClass& duration = library.define_class(duration_class);

  duration.class_methods.add({{"build", build, 1}});
  duration.class_methods.refuse("new parse", "add up its parts, as in `1.month + 2.days`");

  duration.methods.add({
      {"+", plus, 1},
      {"-", minus, 1},
      {"* /", scale, 1},
      {"-@", scale},
      {"%", modulo, 1},
      {"coerce", coerce, 1},
      {"<=> ==", ask_seconds, 1},
      {"eql?", is_same_duration, 1},
      {"is_a? kind_of?", is_kind, 1},
      {"to_s to_i to_f", ask_seconds},
      {"method_missing", missing_method, {1, Arity::any}},
      {"respond_to_missing?", has_missing_method, 2},
      {"+@ dup clone", itself},
      {"value", value},
      {"parts", parts},
      {"in_seconds in_minutes in_hours in_days in_weeks in_months in_years", in_unit},
      {"since from_now after", move_moment<1>, {0, 1}},
      {"ago until before", move_moment<-1>, {0, 1}},
      {"inspect", in_words},
  });
  duration.methods.refuse("iso8601", "write the text from its `parts`");

  BuiltinClass& scalar = library.define_class(scalar_class);
  scalar.methods.add({
      {"+ - * %", scalar_arithmetic, 1},
      {"/ div <=> < <= > >=", ask_seconds, 1},
  });
}

}  // namespace durations
}  // namespace

void add_durations(Library& library) {
  durations::add_tables(library);
}

}  // namespace pwc::frontend::pbc::dates
