// The loops `times`, `upto`, `downto` and `step` pin at most how often they go round.

#include "compiler/frontend/pbc/spans/loops.h"

#include "compiler/frontend/pbc/builtins/numbers/exact.h"
#include "compiler/frontend/pbc/builtins/numbers/methods.h"
#include "compiler/frontend/pbc/builtins/numbers/real_steps.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc::numbers {
namespace {

// The budget of steps ends such a loop, unless its block does.
constexpr std::int64_t endless = INT64_MAX;

// The count includes `first` itself, and every step from it that does not pass `limit`.
std::int64_t count_to(Machine& machine, const Value& first, const Value& limit, const Value& step) {
  const bool is_rising = is_greater(machine, step, 0);
  if (limit.is_nil()) {
    return endless;
  }

  if (!is_number(limit)) {
    // The comparison raises as Ruby's own loop does.
    machine.send(first, is_rising ? ">" : "<", {limit});
  }
  if (machine.send(limit, "infinite?").is_truthy()) {
    return is_greater(machine, limit, 0) == is_rising ? endless : 0;
  }

  const Value steps = machine.send(machine.send(limit, "-", {first}), "div", {step});
  const Integer count = sum(machine, expect_number(machine, steps), 1);
  return machine.witness().pin(machine.algebra().maximum(count, 0));
}

void count_integers(const Call& call, Integer first, std::int64_t count, Integer step) {
  Machine& machine = call.machine;

  for (std::int64_t index = 0; index < count; ++index) {
    machine.spend(1);
    call.yield({sum(machine, first, product(machine, step, index))});
  }
}

// The result says whether the loop could be run as one over a span.
bool try_as_span(const Call& call, const Value& first, const Value& last, const Value& step) {
  if (!first.is<Integer>() || !last.is<Integer>() || !step.is<Integer>() ||
      !step.as<Integer>()->is_constant()) {
    return false;
  }

  const auto yield = [&](Integer number) { call.yield_for_effect({number}); };
  return spans::try_counting(call.machine, *first.as<Integer>(), *last.as<Integer>(),
                             *step.as<Integer>()->constant(), yield);
}

Value times(Call& call) {
  if (try_as_span(call, 0, call.machine.algebra().subtract(call.receiver<Integer>(), 1), 1)) {
    return call.self;
  }

  const Integer count = call.machine.algebra().maximum(call.receiver<Integer>(), 0);
  count_integers(call, 0, call.machine.witness().pin(count), 1);
  return call.self;
}

Value count_by_one(Call& call) {
  const std::int64_t step = call.name == "upto" ? 1 : -1;
  if (call[0].is_nil()) {
    call.machine.raise("ArgumentError", "comparison of Integer with nil failed");
  }

  if (try_as_span(call, call.self, call[0], step)) {
    return call.self;
  }

  const std::int64_t count = count_to(call.machine, call.self, call[0], step);
  count_integers(call, call.receiver<Integer>(), count, step);
  return call.self;
}

void step_ratios(const Call& call, std::int64_t count, const Value& step) {
  Value value = call.self;

  for (std::int64_t index = 0; index < count; ++index) {
    call.machine.spend(1);
    call.yield({value});
    value = call.machine.send(value, "+", {step});
  }
}

Value count_by_step(Call& call) {
  Machine& machine = call.machine;

  // An Enumerator hands the keywords on as a plain Hash.
  call.has_keywords = call.size() > 0 && call.arguments.back().is<Hash>();
  const std::vector<Value> keywords = call.take_keywords({"to", "by"});
  const Value limit = call.size() > 0 ? call[0] : keywords[0];
  const Value given_step = call.size() > 1 ? call[1] : keywords[1];
  const Value step = given_step.is_nil() ? 1 : given_step;

  if (is_equal(machine, step, 0)) {
    machine.raise("ArgumentError", "step can't be 0");
  }

  if (call.self.is<Float>() || limit.is<Float>() || step.is<Float>()) {
    const RealSteps steps(machine, Range(call.self, limit, false), step);
    steps.each([&](const Value& value) { call.yield({value}); });
    return call.self;
  }

  if (try_as_span(call, call.self, limit, step)) {
    return call.self;
  }

  const std::int64_t count = count_to(machine, call.self, limit, step);
  if (call.self.is<Integer>() && step.is<Integer>()) {
    count_integers(call, call.receiver<Integer>(), count, *step.as<Integer>());
  } else {
    step_ratios(call, count, step);
  }
  return call.self;
}

}  // namespace

void add_loops(Library& library) {
  library.define_class("Integer").methods.add({
      {"times", times, 0, Trait::Iterates},
      {"upto downto", count_by_one, 1, Trait::Iterates},
  });

  for (const std::string_view name : {"Integer", "Float", "Rational"}) {
    library.define_class(name).methods.add({{"step", count_by_step, {0, 2}, Trait::Iterates}});
  }
}

}  // namespace pwc::frontend::pbc::numbers
