#include "compiler/frontend/pbc/ruby/call_tables.h"

#include <algorithm>
#include <map>
#include <utility>

#include <absl/cleanup/cleanup.h>
#include <fmt/core.h>

#include "compiler/frontend/pbc/ruby/expression_map.h"
#include "compiler/frontend/pbc/ruby/gaps.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/ruby/session.h"
#include "compiler/ir/importer.h"

namespace pwc::frontend::pbc {

// The files of a project share this, and each copies it into its own unit.
struct SharedLifted {
  std::unique_ptr<ir::Program> program;

  // Its expressions are in that program. It is null if there is no table to use.
  std::shared_ptr<const Lifted> lifted;

  std::int64_t steps = 0;
};

namespace {

constexpr std::int64_t steps_per_sample = 8;

// Past these, tables would cost more than pinning does.
constexpr std::size_t most_leaves = 64;
constexpr std::size_t most_shapes = 64;
constexpr std::size_t most_bytes = std::size_t{64} << 20;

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
  } else if ((cause_of(value) != nullptr && !is_gap(value)) ||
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

}  // namespace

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

}  // namespace pwc::frontend::pbc
