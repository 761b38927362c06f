#include "compiler/frontend/pbc/builtins/collections/membership.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "compiler/frontend/pbc/builtins/collections/contents.h"
#include "compiler/frontend/pbc/builtins/collections/progressions.h"
#include "compiler/frontend/pbc/partial/text_rules.h"
#include "compiler/frontend/pbc/spans/arrays.h"

namespace pwc::frontend::pbc::collections {
namespace {

// A table can hold some centuries of days.
constexpr std::int64_t longest_table = 100'000;

std::optional<ir::Number> position_of(Machine& machine, const Value& value) {
  const auto* string = value.as<String>();
  return string != nullptr ? as_date(machine.witness(), string->text) : spans::ordinal(value);
}

bool may_vary(const Value& value) {
  if (const auto* string = value.as<String>()) {
    return !string->text.is_constant();
  }
  return !spans::ordinal(value).value_or(0).is_constant();
}

// The list is empty unless all the candidates are constants of the value's class.
std::vector<std::int64_t> constant_positions(Machine& machine, const Value& value,
                                             const std::vector<Value>& candidates) {
  std::vector<std::int64_t> positions;

  for (const Value& candidate : candidates) {
    machine.spend(1);

    const bool is_alike =
        candidate.is<String>() == value.is<String>() && candidate.is<Date>() == value.is<Date>();
    const std::optional<ir::Number> position =
        is_alike ? position_of(machine, candidate) : std::nullopt;

    const std::optional<std::int64_t> constant = position ? position->constant() : std::nullopt;
    if (!constant || *constant < INT32_MIN || *constant > INT32_MAX) {
      return {};
    }
    positions.push_back(*constant);
  }
  return positions;
}

}  // namespace

std::optional<bool> is_listed(Machine& machine, const Value& value, const Value& collection) {
  const std::optional<ir::Number> position =
      may_vary(value) ? position_of(machine, value) : std::nullopt;
  if (!position) {
    return std::nullopt;
  }

  const Value list = collection.is<Hash>() ? machine.send(collection, "keys") : collection;
  const std::vector<Value>* candidates = expect_array(machine, list).plain_items();
  if (candidates == nullptr) {
    return std::nullopt;
  }

  const std::vector<std::int64_t> listed = constant_positions(machine, value, *candidates);
  if (listed.size() < 2) {
    return std::nullopt;
  }

  const auto [least, greatest] = std::ranges::minmax(listed);
  if (greatest - least > longest_table) {
    return std::nullopt;
  }

  // A position outside a table gets the nearest value, so both ends say no.
  plan::Table table{least - 1, std::vector<std::int64_t>(greatest - least + 3)};
  for (const std::int64_t member : listed) {
    table.values[member - table.first] = 1;
  }

  spend_on_moving(machine, table.values.size());
  return machine.witness().holds(machine.algebra().lookup(std::move(table), *position));
}

}  // namespace pwc::frontend::pbc::collections
