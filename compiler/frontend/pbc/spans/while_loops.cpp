#include "compiler/frontend/pbc/spans/while_loops.h"

#include <algorithm>
#include <array>

#include "compiler/frontend/pbc/partial/text_rules.h"
#include "compiler/frontend/pbc/ruby/errors.h"
#include "compiler/frontend/pbc/ruby/procs.h"
#include "compiler/frontend/pbc/spans/arrays.h"
#include "compiler/frontend/pbc/spans/scope.h"
#include "compiler/frontend/pbc/spans/symbolic_loop.h"

namespace pwc::frontend::pbc::spans {
namespace {
namespace counted {

// A loop can count in these units. Strings of dates and of months are in the order of their days.
enum class Unit : std::uint8_t { Integer, Date, DateString, MonthString };

struct Position {
  Unit unit;
  ir::Number number;

  bool operator==(const Position&) const = default;
};

std::optional<Position> position_of(Machine& machine, const Value& value) {
  if (const std::optional<ir::Number> number = spans::ordinal(value)) {
    return Position{value.is<Date>() ? Unit::Date : Unit::Integer, *number};
  }

  const auto* string = value.as<String>();
  if (string == nullptr) {
    return std::nullopt;
  }
  if (const std::optional<ir::Number> day = as_date(machine.witness(), string->text)) {
    return Position{Unit::DateString, *day};
  }

  const std::optional<ir::Number> day = as_date(machine.witness(), string->text + "-01");
  return day ? std::optional(Position{Unit::MonthString, *day}) : std::nullopt;
}

Value value_at(Machine& machine, Unit unit, ir::Number number) {
  ir::Texts& texts = machine.texts();

  switch (unit) {
    case Unit::Integer:
      return number;
    case Unit::Date:
      return Date{number};
    case Unit::DateString:
      return machine.string(texts.date(number));
    default:
      return machine.string(texts.digits(machine.algebra().year(number), 4) + "-" +
                            texts.digits(machine.algebra().month(number), 2));
  }
}

// The loop goes on while `counter < limit`, or `<=`, `>` or `>=`.
struct Test {
  const ast::Local* counter;
  ast::Expr limit;
  std::string_view name;
  int direction;
  bool includes_limit;
};

std::optional<Test> test_of(const ast::While& loop, bool is_counter_left) {
  const auto* call = std::get_if<ast::Call>(&loop.condition->kind);
  if (call == nullptr || call->receiver == nullptr || call->arguments.values.size() != 1 ||
      (call->name != "<" && call->name != "<=" && call->name != ">" && call->name != ">=")) {
    return std::nullopt;
  }

  const ast::Expr right = call->arguments.values.front();
  const auto* counter = std::get_if<ast::Local>(&(is_counter_left ? call->receiver : right)->kind);
  if (counter == nullptr) {
    return std::nullopt;
  }

  const bool is_rising = (call->name.starts_with('<') == is_counter_left) != loop.is_until;
  return Test{counter, is_counter_left ? right : call->receiver, call->name, is_rising ? 1 : -1,
              call->name.ends_with('=') != loop.is_until};
}

// There is no limit if evaluating the node does more than give a value.
std::optional<Position> limit_of(Machine& machine, const WhileLoop& loop, ast::Expr node) {
  std::optional<Position> position;
  const LazyValue last_match = machine.saved_last_match();

  try_without_changes(machine, nullptr, [&] {
    const Value value = loop.evaluate(node);
    if (machine.saved_last_match().is_same_object(last_match)) {
      position = position_of(machine, value);
    }
  });
  return position;
}

// The path is the items that the counter comes to, given where each case of the rounds moves it.
std::optional<Selection> path_of(Machine& machine, const SymbolicLoop& rounds, ItemRange range,
                                 const std::vector<ir::Number>& moves) {
  ir::Algebra& algebra = machine.algebra();
  const std::optional<std::int64_t> step =
      algebra.subtract(moves.front(), algebra.item()).constant();

  if (step && std::ranges::count(moves, moves.front()) == std::ssize(moves)) {
    const bool is_onward = *step != 0 && (*step > 0) == (range.step > 0);
    range.step = static_cast<int>(*step);
    return is_onward && range.step == *step ? std::optional(Selection{range}) : std::nullopt;
  }

  const auto reads_date = [&](ir::Number move) { return algebra.variables(move).run; };
  const std::optional<ir::Bounds> bounds = item_bounds(machine, range);
  if (!bounds || !range.first.is_constant() || std::ranges::any_of(moves, reads_date)) {
    return std::nullopt;
  }

  Selection path{range};
  for (std::int64_t item = *range.first.constant(); bounds->contains(item);) {
    const auto& cases = rounds.cases();
    const auto its_case = std::ranges::find_if(cases, [&](const SymbolicLoop::Case& one) {
      return cases.size() == 1 || one.items.contains(item);
    });
    machine.spend(1 + std::ssize(cases) / Budget::units_per_step);

    path.only.push_back(item);
    item = algebra.evaluate(moves[its_case - cases.begin()], {.item = item});
    if (range.step > 0 ? item <= path.only.back() : item >= path.only.back()) {
      return std::nullopt;
    }
  }
  return path;
}

// A round gets a copy of the string that the counter held before it.
void note_copied(Machine& machine, const Value& counter) {
  if (auto* string = counter.as<String>()) {
    string->is_stand_in = true;
    if (string->is_frozen) {
      machine.note_frozen_stand_in();
    }
  }
}

// This says how many of the loop's remaining rounds have been run.
enum class Rounds : std::uint8_t { None, Some, All };

Rounds try_loop(Machine& machine, const WhileLoop& loop, const Test& test) {
  LazyValue& counter = loop.variable(*test.counter);
  Witness& witness = machine.witness();

  const Value start = machine.known_value(counter);
  counter = start;

  const std::optional<Position> first = position_of(machine, start);
  const std::optional<Position> limit = first ? limit_of(machine, loop, test.limit) : std::nullopt;
  if (!first || !limit || first->unit != limit->unit ||
      first->number.term() == limit->number.term() ||
      machine.find_method(start, test.name).value_or(Method()).builtin == nullptr ||
      !witness.bounds(first->number).within(INT32_MIN, INT32_MAX) ||
      !witness.bounds(limit->number).within(INT32_MIN, INT32_MAX)) {
    return Rounds::None;
  }

  const ir::Number last =
      machine.algebra().subtract(limit->number, test.includes_limit ? 0 : test.direction);
  const ItemRange range{first->number, last, test.direction};
  if (is_empty(machine, range)) {
    return Rounds::All;
  }

  SymbolicLoop rounds(machine, range);

  // Each case moves the counter to one of these.
  std::vector<ir::Number> moves;

  const auto run_round = [&] {
    const Value before = value_at(machine, first->unit, machine.algebra().item());
    rounds.assign(counter, before);
    note_copied(machine, before);
    if (position_of(machine, loop.evaluate(test.limit)) != limit) {
      throw SpanEscape{};
    }

    const std::optional<ast::Jump::Kind> jump = loop.run_body();
    const Value after = machine.known_value(counter);
    const std::optional<Position> next = position_of(machine, after);
    if ((jump && jump != ast::Jump::Kind::Next) || !next || next->unit != first->unit) {
      throw SpanEscape{};
    }

    note_copied(machine, after);
    moves.resize(rounds.cases().size());
    moves.back() = next->number;
  };
  if (!rounds.run(run_round, false)) {
    return Rounds::None;
  }

  const std::optional<Selection> path = path_of(machine, rounds, rounds.items(), moves);
  if (!path || !rounds.commit(*path)) {
    return Rounds::None;
  }

  note_copied(machine, start);
  return rounds.items().last == last ? Rounds::All : Rounds::Some;
}

}  // namespace counted
}  // namespace

bool try_while(Machine& machine, const WhileLoop& loop) {
  if (!can_run_at_once(machine)) {
    return false;
  }

  return std::ranges::any_of(std::array{true, false}, [&](bool is_counter_left) {
    const std::optional<counted::Test> test = counted::test_of(loop.tree, is_counter_left);
    counted::Rounds done = test ? counted::Rounds::Some : counted::Rounds::None;

    while (done == counted::Rounds::Some) {
      done = counted::try_loop(machine, loop, *test);
    }
    return done == counted::Rounds::All;
  });
}

}  // namespace pwc::frontend::pbc::spans
