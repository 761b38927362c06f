#include "compiler/frontend/pbc/ruby/lift.h"

#include <algorithm>
#include <map>
#include <utility>

#include <absl/cleanup/cleanup.h>
#include <fmt/core.h>

#include "compiler/frontend/pbc/partial/secret_holes.h"
#include "compiler/frontend/pbc/partial/text_rules.h"
#include "compiler/frontend/pbc/ruby/expression_map.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/ruby/samples.h"
#include "compiler/frontend/pbc/ruby/session.h"
#include "compiler/ir/digit_probe.h"
#include "compiler/ir/importer.h"

namespace pwc::frontend::pbc {

// This holds a function's results on every day.
struct Lifted {
  ir::Number outcome_index;
  std::vector<Outcome> outcomes;
};

// The files of a project share this, and each copies it into its own unit.
struct SharedLifted {
  std::unique_ptr<ir::Program> program;

  // Its expressions are in that program. It is null if there is no table to use.
  std::shared_ptr<const Lifted> lifted;

  std::int64_t steps = 0;
};

namespace {

constexpr std::int64_t costliest_number = 400;
constexpr std::size_t widest_pinned_choice = 31;
constexpr std::int64_t steps_per_sample = 8;

// Past these, tables would cost more than pinning does.
constexpr std::size_t most_leaves = 64;
constexpr std::size_t most_shapes = 64;
constexpr std::size_t most_bytes = std::size_t{64} << 20;

// This makes the same call, on operands whose numbers and texts are replaced.
Call with_expressions(const Call& call, const ExpressionMap& map) {
  Call changed = call;
  changed.self = map_expressions(call.machine, call.self, map);
  for (Value& argument : changed.arguments) {
    argument = map_expressions(call.machine, argument, map);
  }
  return changed;
}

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

// Digit-blind functions.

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

// Tables.

// The key names an operand exactly, for the project's cache. The result is false for an object that
// cannot be named.
bool append_key(Machine& machine, std::string& key, const Value& value) {
  const Machine::NestingLevel level(machine);
  key += type_name(machine, value) + "(";

  std::vector<Value> inner;
  if (auto* array = value.as<Array>()) {
    inner = array->items(machine);
  } else if (const auto* hash = value.as<Hash>()) {
    for (const auto& [entry_key, entry_value] : hash->entries()) {
      inner.insert(inner.end(), {entry_key, entry_value});
    }
    inner.insert(inner.end(), {hash->default_value, hash->default_proc});
  } else if (const auto* range = value.as<Range>()) {
    inner = {range->first, range->last, range->excludes_end};
  } else if (const auto* time = value.as<Time>()) {
    inner = {time->wall, time->instant, time->nanoseconds, static_cast<int>(time->kind)};
  } else if (const auto* ratio = value.as<Rational>()) {
    inner = {ratio->numerator, ratio->denominator};
  } else if (value.is<Object>() && value.as<Object>()->class_name() == "Regexp") {
    inner = {machine.string(inspect(machine, value))};
  } else if (cause_of(value) != nullptr ||
             (value.is<Object>() && !value.is<String>() && !value.is<Symbol>())) {
    return false;
  } else {
    Tabulator& tabulator = machine.session().tabulator;
    const auto name_number = [&](ir::Number number) {
      key += std::to_string(support::index_of(tabulator.key_of(machine.algebra().store(number))));
      return number;
    };
    const auto name_text = [&](const ir::Text& text) {
      key += std::to_string(support::index_of(tabulator.key_of(machine.texts().store(text))));
      return text;
    };
    map_expressions(machine, value, {name_number, name_text});
  }

  const bool is_named =
      std::ranges::all_of(inner, [&](const Value& part) { return append_key(machine, key, part); });
  key += ")";
  return is_named;
}

std::optional<std::string> cache_key(const Call& call, Function function) {
  std::string key = fmt::format("{} {} {} ", reinterpret_cast<const void*>(function), call.name,
                                call.has_keywords);

  // The receiver of a function such as `Math.sqrt` or `Float()` is no operand.
  std::vector<Value> operands = call.arguments;
  if (const auto* type = call.self.as<Class>()) {
    key += type->name;
  } else if (!call.self.is<Instance>()) {
    operands.push_back(call.self);
  }

  const bool is_named = append_key(call.machine, key, call.machine.array(std::move(operands)));
  return is_named ? std::optional(key) : std::nullopt;
}

// Each day of the range gets a sample. None is returned if they grow too large.
std::vector<Sample> sample_every_day(const Call& call, Function function,
                                     const Tabulator& tabulator) {
  Machine& machine = call.machine;
  const time::DateRange dates = tabulator.dates();

  plan::Moment moment;
  std::size_t bytes = 0;
  const auto evaluate = [&](ir::Number number) {
    return ir::Number(machine.algebra().evaluate(number, moment));
  };
  const auto render = [&](const ir::Text& text) {
    std::string rendered = machine.texts().render(text, moment);
    machine.spend(std::ssize(rendered) / Budget::units_per_step);
    return ir::Text(std::move(rendered));
  };

  std::vector<Sample> samples;
  for (time::Day day = dates.first; day <= dates.last; ++day) {
    moment = tabulator.moment(day);

    const Machine::Scratch scratch(machine);
    Call concrete = with_expressions(call, {evaluate, render});
    const Sample& sample = samples.emplace_back(take_sample(concrete, function));
    machine.spend(steps_per_sample);

    for (const std::string& string : sample.strings) {
      bytes += string.size();
    }
    if (sample.shape.size() > most_leaves || bytes > most_bytes) {
      return {};
    }
  }
  return samples;
}

// On days of another shape, a leaf's value does not matter, and the last that did is repeated.
Outcome tabulate_shape(Tabulator& tabulator, const std::vector<Sample>& samples,
                       const Sample& first) {
  std::vector<const Sample*> by_day;
  for (const Sample& sample : samples) {
    const Sample* last = by_day.empty() ? &first : by_day.back();
    by_day.push_back(sample.shape == first.shape ? &sample : last);
  }
  tabulator.budget().spend(std::ssize(samples) * std::ssize(first.shape));

  Outcome outcome{first.shape};
  for (std::size_t leaf = 0; leaf < first.numbers.size(); ++leaf) {
    Column values(by_day.size());
    std::ranges::transform(by_day, values.begin(),
                           [&](const Sample* sample) { return sample->numbers[leaf]; });
    outcome.numbers.push_back(tabulator.number(std::move(values)));
  }

  for (std::size_t leaf = 0; leaf < first.strings.size(); ++leaf) {
    std::vector<std::string> values(by_day.size());
    std::ranges::transform(by_day, values.begin(),
                           [&](const Sample* sample) { return sample->strings[leaf]; });
    outcome.texts.push_back(tabulator.text(values));
  }
  return outcome;
}

// The table is null if the results are too many and too large.
std::shared_ptr<const Lifted> tabulate(const Call& call, Function function, Tabulator& tabulator) {
  const std::vector<Sample> samples = sample_every_day(call, function, tabulator);

  std::map<Shape, std::int64_t> indexes;
  std::vector<const Sample*> firsts;
  Column index_by_day;
  for (const Sample& sample : samples) {
    const auto [entry, is_new] = indexes.try_emplace(sample.shape, std::ssize(firsts));
    if (is_new) {
      firsts.push_back(&sample);
    }
    index_by_day.push_back(entry->second);
  }

  if (firsts.empty() || firsts.size() > most_shapes) {
    return nullptr;
  }

  auto lifted = std::make_shared<Lifted>();
  lifted->outcome_index = tabulator.number(std::move(index_by_day));
  for (const Sample* first : firsts) {
    lifted->outcomes.push_back(tabulate_shape(tabulator, samples, *first));
  }
  return lifted;
}

std::shared_ptr<const Lifted> copy_into_unit(const SharedLifted& shared, ir::Program& program) {
  ir::Importer importer(*shared.program, program);
  auto lifted = std::make_shared<Lifted>(*shared.lifted);

  lifted->outcome_index = importer.copy(lifted->outcome_index);
  for (Outcome& outcome : lifted->outcomes) {
    for (ir::Number& number : outcome.numbers) {
      number = importer.copy(number);
    }
    for (ir::Text& text : outcome.texts) {
      text = importer.copy(std::move(text));
    }
  }
  return lifted;
}

// A file gets the same expressions and pays the same steps, whether or not it is the first to ask.
std::shared_ptr<const Lifted> shared_table(const std::string& key, const Call& call,
                                           Function function, Tabulator& tabulator) {
  Session& session = call.machine.session();

  const auto shared = session.shared->lifted.get(key, [&] {
    const Machine::FreshLimits limits(call.machine);

    // The table's steps include those for its regular expressions, whichever the file has compiled.
    const absl::Cleanup restore = [&session, own = std::exchange(session.regexps, nullptr)] {
      session.regexps = own;
    };

    SharedLifted made{
        std::make_unique<ir::Program>(plan::Plan{.dates = session.context.settings.dates})};
    made.steps = tabulator.budget().measure(
        [&] { made.lifted = tabulate(call, function, *tabulator.for_program(*made.program)); });
    return made;
  });

  tabulator.budget().spend(shared->steps);
  return shared->lifted ? copy_into_unit(*shared, session.context.program) : nullptr;
}

// The operands read only the variable that `tabulator` is for. Null if there is no table to use.
std::shared_ptr<const Lifted> table_for(const Call& call, Function function, Tabulator& tabulator,
                                        bool is_worth_making) {
  std::optional<std::string> key = cache_key(call, function);
  if (!key) {
    return nullptr;
  }
  *key += fmt::format(" {} {}", tabulator.dates().first, tabulator.dates().last);

  auto& cache = call.machine.session().lifted;
  if (const auto known = cache.find(*key); known != cache.end()) {
    return known->second;
  }
  return is_worth_making
             ? cache.emplace(*key, shared_table(*key, call, function, tabulator)).first->second
             : nullptr;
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
