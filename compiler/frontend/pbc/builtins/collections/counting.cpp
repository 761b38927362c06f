#include "compiler/frontend/pbc/builtins/collections/counting.h"

#include "compiler/frontend/pbc/builtins/collections/enumerator.h"
#include "compiler/frontend/pbc/ruby/procs.h"
#include "compiler/frontend/pbc/ruby/span_loops.h"
#include "compiler/frontend/pbc/ruby/spans.h"

namespace pwc::frontend::pbc::collections {
namespace {

// Within it, neither a size nor an element can overflow.
constexpr std::int64_t largest_end = std::int64_t{1} << 60;

bool is_countable(Machine& machine, ir::Number number) {
  const ir::Bounds bounds = machine.witness().bounds(number);
  return !bounds.is_known() ? !number.is_constant() : bounds.within(-largest_end, largest_end);
}

std::optional<Count> count_between(Machine& machine, const Value& from, const Value& to,
                                   const Value& by, bool excludes_end = false) {
  const std::optional<ir::Number> first = spans::ordinal(from);
  const std::optional<ir::Number> last = spans::ordinal(to);

  if (!first || !last || from.is<Date>() != to.is<Date>() || !by.is<Integer>()) {
    return std::nullopt;
  }
  if (!is_countable(machine, *first) || !is_countable(machine, *last)) {
    return std::nullopt;
  }

  const std::int64_t step = machine.witness().pin(*by.as<Integer>());
  if (step == 0 || step < -INT32_MAX || step > INT32_MAX) {
    return std::nullopt;
  }

  const std::int64_t back = step > 0 ? -1 : 1;
  const ir::Number end = machine.algebra().add(*last, excludes_end ? back : 0);
  return Count{*first, end, step, from.is<Date>()};
}

std::optional<Count> count_of_range(Machine& machine, const Range& range, const Value& step) {
  return count_between(machine, range.first, range.last, step, range.excludes_end);
}

// For an Enumerator of a method of Integer or Date.
std::optional<Count> count_of_scalar(Machine& machine, const Enumerator& enumerator) {
  const Value& start = enumerator.receiver;
  const std::string& method = enumerator.method;
  const std::vector<Value>& arguments = enumerator.arguments;

  if (method == "times") {
    return count_between(machine, 0, start, 1, true);
  }
  if (arguments.empty()) {
    return std::nullopt;
  }

  if (method == "upto" || method == "downto") {
    return count_between(machine, start, arguments[0], method == "upto" ? 1 : -1);
  }
  if (method == "step") {
    return count_between(machine, start, arguments[0], arguments.size() > 1 ? arguments[1] : 1);
  }
  return std::nullopt;
}

Count reversed(Machine& machine, const Count& count) {
  ir::Algebra& algebra = machine.algebra();

  if (count.step == 1 || count.step == -1) {
    return {count.last, count.first, -count.step, count.is_of_dates};
  }

  const ir::Number steps = algebra.subtract(size_of(machine, count), 1);
  const ir::Number last = algebra.add(count.first, algebra.multiply(steps, count.step));
  return {last, count.first, -count.step, count.is_of_dates};
}

bool passes_elements_on(const Enumerator& enumerator) {
  const std::string& method = enumerator.method;
  return !enumerator.generator && enumerator.arguments.empty() &&
         (method == "each" || method == "map" || method == "collect" || method == "reverse_each");
}

std::optional<Count> count_of_enumerator(Machine& machine, const Enumerator& enumerator) {
  const Machine::Descent descent(machine);

  if (enumerator.kind == Enumerator::Kind::Lazy) {
    return std::nullopt;
  }
  if (spans::ordinal(enumerator.receiver)) {
    return count_of_scalar(machine, enumerator);
  }

  const auto* range = enumerator.receiver.as<Range>();
  if (range != nullptr && (enumerator.method == "step" || enumerator.method == "%")) {
    return count_of_range(machine, *range,
                          enumerator.arguments.empty() ? 1 : enumerator.arguments.front());
  }

  if (!passes_elements_on(enumerator)) {
    return std::nullopt;
  }

  const std::optional<Count> count = as_count(machine, enumerator.receiver);
  return count && enumerator.method == "reverse_each" ? reversed(machine, *count) : count;
}

}  // namespace

std::optional<Count> as_count(Machine& machine, const Value& source) {
  if (const auto* range = source.as<Range>()) {
    return count_of_range(machine, *range, 1);
  }
  if (const auto* enumerator = source.as<Enumerator>()) {
    return count_of_enumerator(machine, *enumerator);
  }
  return std::nullopt;
}

ir::Number size_of(Machine& machine, const Count& count) {
  ir::Algebra& algebra = machine.algebra();

  const bool is_rising = count.step > 0;
  const ir::Number distance = is_rising ? algebra.subtract(count.last, count.first)
                                        : algebra.subtract(count.first, count.last);
  const ir::Number steps = algebra.divide(distance, is_rising ? count.step : -count.step);

  const ir::Number size = algebra.add(steps, 1);
  return machine.witness().bounds(size).low >= 0 ? size : algebra.maximum(size, 0);
}

Array& elements_of(Machine& machine, const Count& count) {
  return spans::count(machine, count.first, count.last, count.step,
                      [&](ir::Number number) { return count.element(number); });
}

Count head_of(Machine& machine, Count count, ir::Number limit) {
  ir::Algebra& algebra = machine.algebra();

  const ir::Number size = algebra.minimum(size_of(machine, count), limit);
  count.last = algebra.add(count.first, algebra.multiply(algebra.subtract(size, 1), count.step));
  return count;
}

void walk(Machine& machine, const Count& count, Proc& block) {
  const auto yield = [&](ir::Number number) {
    call_for_effect(machine, block, {count.element(number)});
  };
  if (spans::try_counting(machine, count.first, count.last, count.step, yield)) {
    return;
  }

  const std::int64_t size = machine.witness().pin(size_of(machine, count));

  for (std::int64_t index = 0; index < size; ++index) {
    machine.spend(1);
    yield(machine.algebra().add(count.first, index * count.step));
  }
}

Array* as_span(Machine& machine, const Value& source) {
  if (auto* array = source.as<Array>()) {
    return array->may_have_spans ? array : nullptr;
  }

  if (const std::optional<Count> count = as_count(machine, source)) {
    return size_of(machine, *count).is_constant() ? nullptr : &elements_of(machine, *count);
  }

  const auto* enumerator = source.as<Enumerator>();
  if (enumerator == nullptr || !passes_elements_on(*enumerator)) {
    return nullptr;
  }

  const Machine::Descent descent(machine);
  Array* span = as_span(machine, enumerator->receiver);
  if (span == nullptr || enumerator->method != "reverse_each") {
    return span;
  }

  // A change to the array during the walk would not reach this copy.
  span->is_stand_in = span->is_stand_in || span->may_have_spans;
  return &spans::reverse(machine, *span);
}

}  // namespace pwc::frontend::pbc::collections
