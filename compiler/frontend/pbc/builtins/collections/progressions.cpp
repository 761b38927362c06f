#include "compiler/frontend/pbc/builtins/collections/progressions.h"

#include "compiler/frontend/pbc/builtins/collections/enumerator.h"
#include "compiler/frontend/pbc/spans/arrays.h"
#include "compiler/frontend/pbc/spans/loops.h"

namespace pwc::frontend::pbc::collections {
namespace {

// Within this limit, neither a size nor an element can overflow.
constexpr std::int64_t largest_end = std::int64_t{1} << 60;

bool is_countable(Machine& machine, ir::Number number) {
  const ir::Bounds bounds = machine.witness().bounds(number);
  return !bounds.is_known() ? !number.is_constant() : bounds.within(-largest_end, largest_end);
}

std::optional<Progression> progression_between(Machine& machine, const Value& from, const Value& to,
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
  return Progression{*first, end, step, from.is<Date>()};
}

std::optional<Progression> progression_of_range(Machine& machine, const Range& range,
                                                const Value& step) {
  return progression_between(machine, range.first, range.last, step, range.excludes_end);
}

// The Enumerator is that of a method of Integer or Date.
std::optional<Progression> progression_of_scalar(Machine& machine, const Enumerator& enumerator) {
  const Value& start = enumerator.receiver;
  const std::string& method = enumerator.method;
  const std::vector<Value>& arguments = enumerator.arguments;

  if (method == "times") {
    return progression_between(machine, 0, start, 1, true);
  }
  if (arguments.empty()) {
    return std::nullopt;
  }

  if (method == "upto" || method == "downto") {
    return progression_between(machine, start, arguments[0], method == "upto" ? 1 : -1);
  }
  if (method == "step") {
    return progression_between(machine, start, arguments[0],
                               arguments.size() > 1 ? arguments[1] : 1);
  }
  return std::nullopt;
}

bool passes_elements_on(const Enumerator& enumerator) {
  const std::string& method = enumerator.method;
  return !enumerator.generator && enumerator.arguments.empty() &&
         (method == "each" || method == "map" || method == "collect" || method == "reverse_each");
}

std::optional<Progression> progression_of_enumerator(Machine& machine,
                                                     const Enumerator& enumerator) {
  const Machine::NestingLevel level(machine);

  if (enumerator.kind == Enumerator::Kind::Lazy) {
    return std::nullopt;
  }
  if (spans::ordinal(enumerator.receiver)) {
    return progression_of_scalar(machine, enumerator);
  }

  const auto* range = enumerator.receiver.as<Range>();
  if (range != nullptr && (enumerator.method == "step" || enumerator.method == "%")) {
    return progression_of_range(machine, *range,
                                enumerator.arguments.empty() ? 1 : enumerator.arguments.front());
  }

  if (!passes_elements_on(enumerator)) {
    return std::nullopt;
  }

  const std::optional<Progression> count = as_progression(machine, enumerator.receiver);
  return count && enumerator.method == "reverse_each" ? spans::reversed(machine, *count) : count;
}

}  // namespace

std::optional<Progression> as_progression(Machine& machine, const Value& source) {
  if (const auto* range = source.as<Range>()) {
    return progression_of_range(machine, *range, 1);
  }
  if (const auto* enumerator = source.as<Enumerator>()) {
    return progression_of_enumerator(machine, *enumerator);
  }
  return std::nullopt;
}

Array* as_span(Machine& machine, const Value& source) {
  if (auto* array = source.as<Array>()) {
    return array->has_spans() ? array : nullptr;
  }

  if (const std::optional<Progression> count = as_progression(machine, source)) {
    return spans::size_of(machine, *count).is_constant() ? nullptr
                                                         : &spans::elements_of(machine, *count);
  }

  const auto* enumerator = source.as<Enumerator>();
  if (enumerator == nullptr || !passes_elements_on(*enumerator)) {
    return nullptr;
  }

  const Machine::NestingLevel level(machine);
  Array* span = as_span(machine, enumerator->receiver);
  if (span == nullptr || enumerator->method != "reverse_each") {
    return span;
  }

  // A change to the array during the walk would not reach this copy.
  span->is_stand_in |= span->has_spans();
  return &spans::reverse(machine, *span);
}

}  // namespace pwc::frontend::pbc::collections
