#include "compiler/frontend/pbc/ruby/lift.h"

#include <algorithm>
#include <utility>

#include "compiler/frontend/pbc/partial/secret_holes.h"
#include "compiler/frontend/pbc/partial/text_rules.h"
#include "compiler/frontend/pbc/ruby/call_tables.h"
#include "compiler/frontend/pbc/ruby/expression_map.h"
#include "compiler/frontend/pbc/ruby/samples.h"
#include "compiler/frontend/pbc/ruby/session.h"
#include "compiler/ir/digit_probe.h"

namespace pwc::frontend::pbc {

namespace {

constexpr std::int64_t costliest_number = 400;
constexpr std::size_t widest_pinned_choice = 31;

ExpressionMap pinning(Witness& witness) {
  return {[&](ir::Number number) { return ir::Number(witness.pin(number)); },
          [&](const ir::Text& text) { return ir::Text(witness.pin(text)); }};
}

// The facts say what the operands of a call read.
struct OperandFacts {
  // Operands are regular if they vary only in texts whose holes a few guards can make digits.
  bool is_irregular = false;

  ir::Variables reads;
};

bool has_wide_choice(const plan::Expressions& expressions, const ir::Text& text) {
  return std::ranges::any_of(text.holes(), [&](const ir::Text::Hole& hole) {
    const auto* choice = std::get_if<plan::Choice>(&hole.piece);
    return choice != nullptr && expressions.options[choice->options].size() > widest_pinned_choice;
  });
}

OperandFacts examine_operands(const Call& call) {
  Machine& machine = call.machine;
  OperandFacts found;

  const auto note_number = [&](ir::Number number) {
    found.is_irregular |= !number.is_constant();
    found.reads = found.reads | machine.algebra().variables(number);
    return number;
  };
  const auto note_text = [&](const ir::Text& text) {
    if (holds_secret(machine.algebra().expressions(), text)) {
      throw SecretIsRead{};
    }
    found.reads = found.reads | machine.texts().variables(text);
    found.is_irregular |= has_wide_choice(machine.algebra().expressions(), text);
    return text;
  };

  with_expressions(call, {note_number, note_text});
  return found;
}

std::optional<Outcome> probe_digits(const Call& original, Function function) {
  Machine& machine = original.machine;
  ir::DigitProbe probe(machine.algebra(), machine.texts());

  const auto keep = [](ir::Number number) { return number; };
  const auto add_holes = [&](const ir::Text& text) {
    ir::Text fixed = with_fixed_widths(machine.witness(), text);
    for (const ir::Text::Hole& hole : fixed.holes()) {
      const auto& digits = std::get<plan::Digits>(hole.piece);
      probe.add(digits, digits.width);
    }
    return fixed;
  };
  const Call call = with_expressions(original, {keep, add_holes});

  std::vector<Sample> samples;
  for (std::size_t round = 0; round < probe.rounds(); ++round) {
    const Machine::Scratch scratch(machine);
    const auto spell = [&](const ir::Text& text) { return ir::Text(probe.input(text, round)); };

    Call probing = with_expressions(call, {keep, spell});
    samples.push_back(take_sample(probing, function));
    if (samples.back().shape != samples[0].shape || samples.back().numbers != samples[0].numbers) {
      return std::nullopt;
    }
  }

  Outcome outcome{samples[0].shape, {samples[0].numbers.begin(), samples[0].numbers.end()}};
  for (std::size_t leaf = 0; leaf < samples[0].strings.size(); ++leaf) {
    std::vector<std::string> results;
    results.reserve(samples.size());
    for (const Sample& sample : samples) {
      results.push_back(sample.strings[leaf]);
    }

    std::optional<ir::Text> text = probe.output(results);
    if (!text) {
      return std::nullopt;
    }
    outcome.texts.push_back(std::move(*text));
  }
  return outcome;
}

std::optional<Outcome> look_up(const Call& call, Function function, Witness& witness) {
  const auto lifted = table_for(call, function, witness.tabulator(), !witness.is_narrow());
  if (!lifted) {
    return std::nullopt;
  }
  return lifted->outcomes[call.machine.witness().pin(lifted->outcome_index)];
}

// The call is on strings that print one day near the run's, with `Item` in the place of that day.
struct CallOnDay {
  Call call;
  ir::Number day;
};

std::optional<CallOnDay> on_one_day(const Call& call) {
  ir::Algebra& algebra = call.machine.algebra();
  std::optional<ir::Number> day;
  bool is_on_one_day = true;

  const auto field_of_item = [&](const plan::Piece& hole) -> plan::Piece {
    const auto* digits = std::get_if<plan::Digits>(&hole);
    const plan::Node node =
        digits != nullptr ? algebra.expressions().numbers[digits->number] : plan::Node();
    if (node.op != plan::Op::Year && node.op != plan::Op::Month &&
        node.op != plan::Op::DayOfMonth) {
      is_on_one_day = false;
      return hole;
    }

    is_on_one_day &= day.value_or(algebra.load(node.left)) == algebra.load(node.left);
    day = algebra.load(node.left);

    const ir::Number item = algebra.item();
    const ir::Number field = node.op == plan::Op::Year    ? algebra.year(item)
                             : node.op == plan::Op::Month ? algebra.month(item)
                                                          : algebra.day_of_month(item);
    return plan::Digits{algebra.store(field), digits->width, digits->pad};
  };

  const auto number = [&](ir::Number leaf) {
    is_on_one_day &= leaf.is_constant();
    return leaf;
  };
  const auto text = [&](const ir::Text& leaf) {
    ir::Text changed(std::string(leaf.literal_before(0)));
    for (std::size_t index = 0; index < leaf.holes().size(); ++index) {
      changed.append_hole(field_of_item(leaf.holes()[index].piece));
      changed.append_literal(leaf.literal_before(index + 1));
    }
    return changed;
  };

  Call changed = with_expressions(call, {number, text});
  return is_on_one_day && day ? std::optional(CallOnDay{std::move(changed), *day}) : std::nullopt;
}

// One table serves `date_sub(_date_, n).succ` for every n.
std::optional<Outcome> look_up_shifted(const Call& call, Function function) {
  constexpr std::int64_t margin = 1100;

  Machine& machine = call.machine;
  Witness& witness = machine.witness();
  const time::DateRange dates = witness.tabulator().dates();
  const ir::Bounds days{dates.first - margin, dates.last + margin};

  const std::optional<CallOnDay> shifted = machine.state.floor ? std::nullopt : on_one_day(call);
  if (!shifted || shifted->day == machine.algebra().run_day() ||
      !witness.tabulator().bounds(shifted->day).within(days.low, days.high)) {
    return std::nullopt;
  }

  const auto lifted = table_for(shifted->call, function, witness.tabulator().over_items(days),
                                !witness.is_narrow());
  if (!lifted) {
    return std::nullopt;
  }

  ir::Algebra& algebra = machine.algebra();
  Outcome outcome =
      lifted->outcomes[witness.pin(algebra.with_item(lifted->outcome_index, shifted->day))];
  for (ir::Number& number : outcome.numbers) {
    number = algebra.with_item(number, shifted->day);
  }
  for (ir::Text& text : outcome.texts) {
    text = machine.texts().with_item(text, shifted->day);
  }
  return outcome;
}

bool is_constant_collection(Machine& machine, const Value& value) {
  const auto holds = [&](const Value& part) { return is_constant(machine, part); };
  const Machine::NestingLevel level(machine);

  if (const auto* array = value.as<Array>()) {
    machine.spend(std::ssize(array->leading_items()));
    return !array->has_spans() && std::ranges::all_of(array->leading_items(), holds);
  }

  if (const auto* hash = value.as<Hash>()) {
    machine.spend(std::ssize(hash->entries()));
    return std::ranges::all_of(hash->entries(), [&](const Hash::Entry& entry) {
      return holds(entry.key) && holds(entry.value);
    });
  }

  const auto* range = value.as<Range>();
  return range == nullptr || (holds(range->first) && holds(range->last));
}

}  // namespace

bool is_constant(Machine& machine, const Value& value) {
  if (const auto* string = value.as<String>()) {
    return string->text.is_constant();
  }
  if (const auto* integer = value.as<Integer>()) {
    return integer->is_constant();
  }
  if (const auto* symbol = value.as<Symbol>()) {
    return symbol->text.is_constant();
  }
  if (const auto* real = value.as<Float>()) {
    return real->bits.is_constant();
  }
  if (const auto* ratio = value.as<Rational>()) {
    return ratio->numerator.is_constant();
  }
  if (const auto* date = value.as<Date>()) {
    return date->day.is_constant();
  }
  if (const auto* time = value.as<Time>()) {
    return time->wall.is_constant() && time->instant.is_constant();
  }
  return !value.is<Object>() || is_constant_collection(machine, value);
}

Value pinned(Machine& machine, const Value& value) {
  return is_constant(machine, value) ? value
                                     : map_expressions(machine, value, pinning(machine.witness()));
}

Value lift(Call& call, Function function, Trait trait) {
  Machine& machine = call.machine;

  const auto holds = [&](const Value& operand) { return is_constant(machine, operand); };
  if (holds(call.self) && std::ranges::all_of(call.arguments, holds)) {
    return function(call);
  }

  // This also unrolls the spans among the operands, which must not happen under a Scratch.
  const OperandFacts operands = examine_operands(call);

  std::optional<Outcome> outcome;
  if (trait == Trait::DigitBlind && !operands.is_irregular) {
    outcome = probe_digits(call, function);
  }
  if (!outcome && !operands.reads.item) {
    outcome = look_up_shifted(call, function);
  }
  if (!outcome && !(operands.reads.item && operands.reads.run)) {
    Witness& days = machine.witness();
    outcome = look_up(call, function, operands.reads.item ? days.item_guards().witness() : days);
  }
  if (outcome && outcome->is_known()) {
    return value_of_outcome(machine, *outcome);
  }

  Call concrete = with_expressions(call, pinning(machine.witness()));
  return function(concrete);
}

ir::Number tabulated_if_costly(Machine& machine, ir::Number number) {
  if (machine.algebra().cost(number) <= costliest_number) {
    return number;
  }
  if (machine.algebra().variables(number).item || machine.witness().is_narrow()) {
    return machine.witness().pin(number);
  }

  Tabulator& tabulator = machine.witness().tabulator();
  return tabulator.number(tabulator.column(number));
}

}  // namespace pwc::frontend::pbc
