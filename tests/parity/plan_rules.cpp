#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "compiler/ir/program.h"
#include "runtime/plan/evaluate.h"
#include "runtime/plan/readiness.h"
#include "runtime/plan/search/producers.h"
#include "tests/parity/cases.h"

namespace pwc::parity {
namespace {

Rule operation(plan::Op op) {
  return [op](const Json& given) { return plan::apply({}, {op}, given.front(), given.back()); };
}

time::Zone zone_of(const std::string& name) {
  const std::optional<time::Zone> zone = time::Zone::find(name);
  if (!zone) {
    throw std::logic_error("there is no zone " + name);
  }
  return *zone;
}

time::Recurrence recurrence_of(const Json& given) {
  using Unit = time::Recurrence::Unit;
  const std::map<std::string, Unit> units{
      {"minutes", Unit::Minute}, {"days", Unit::Day}, {"months", Unit::Month}};

  const auto frequency = given[2].begin();
  return {given[1], frequency.value(), units.at(frequency.key()), zone_of(given[0])};
}

// A negative value stands for no bit.
template <class Bits>
Bits bits_of(const Json& fields, const char* name, Bits otherwise) {
  Bits bits = fields.contains(name) ? 0 : otherwise;
  for (const int value : fields.value(name, std::vector<int>())) {
    bits |= value < 0 ? 0 : Bits{1} << value;
  }
  return bits;
}

Json cron_times(const Json& given) {
  const Json& fields = given[0];
  time::Cron cron{.minutes = bits_of<std::uint64_t>(fields, "minutes", 1),
                  .hours = bits_of<std::uint32_t>(fields, "hours", 1),
                  .months = bits_of<std::uint16_t>(fields, "months", 0x1FFE),
                  .days = bits_of<std::uint32_t>(fields, "days", 0),
                  .moves_off_weekend = fields.value("off_weekend", false),
                  .weekdays = bits_of<std::uint8_t>(fields, "weekdays", 0),
                  .week = fields.value("week", time::Cron::every_week),
                  .offset = fields.value("offset", 0)};

  for (const int day : fields.value("days", std::vector<int>())) {
    if (day < 0) {
      cron.days_before_last = -1 - day;
    }
  }
  return cron.between(given[1].get<time::Day>() * time::seconds_per_day,
                      given[2].get<time::Day>() * time::seconds_per_day);
}

plan::Event input_of(const Json& written, ir::Program& program) {
  ir::Algebra& algebra = program.algebra();
  ir::Texts& texts = program.texts();

  const std::string name = written["name"];
  const plan::TextId uri = texts.store(ir::Text(name + "/") + texts.digits(algebra.item()));
  plan::Event input{.name = texts.intern(name), .done_flag = texts.intern("")};

  if (written.contains("range")) {
    const std::vector<std::int64_t> ends = written["range"];
    input.uris.push_back({uri, texts.span(ends[0], ends[1], -1)});
    return input;
  }

  const bool is_latest = written.contains("latest");
  const std::vector<std::int64_t> taken = written[is_latest ? "latest" : "future"];
  input.searches.push_back(
      {is_latest ? plan::Search::Direction::Latest : plan::Search::Direction::Future,
       algebra.store(time::Recurrence{}), uri, algebra.store(taken[0]), algebra.store(taken[1]),
       algebra.store(3)});
  return input;
}

// The result is the condition's position.
std::uint32_t add_condition(const Json& written, plan::Action& action, ir::Texts& texts) {
  const auto position = static_cast<std::uint32_t>(action.logic.size());
  action.logic.emplace_back();

  plan::Condition condition{.name = texts.intern(written.value("name", "")),
                            .minimum = written.value("minimum", -1),
                            .wait = written.value("wait", 0)};

  if (written.contains("inputs")) {
    for (const std::string& name : written["inputs"].get<std::vector<std::string>>()) {
      const auto input = std::ranges::find(action.inputs, texts.intern(name), &plan::Event::name);
      condition.operands.push_back(input - action.inputs.begin());
    }
  } else {
    const bool is_and = written.contains("and");
    condition.kind = is_and ? plan::Condition::Kind::And : plan::Condition::Kind::Or;
    for (const Json& operand : written[is_and ? "and" : "or"]) {
      condition.operands.push_back(add_condition(operand, action, texts));
    }
  }

  action.logic[position] = condition;
  return position;
}

Json readiness(const Json& given) {
  ir::Program program{plan::Plan{}};
  plan::Action action;

  for (const Json& input : given[0]) {
    action.inputs.push_back(input_of(input, program));
  }
  if (given[1].is_object()) {
    add_condition(given[1], action, program.texts());
  }

  const std::set<std::string> existing = given[2];
  const auto is_there = [&](const plan::Event& /*input*/, const std::string& /*uri*/,
                            const std::string& path) { return existing.contains(path); };
  const plan::Readiness found =
      plan::check_inputs(program.plan().expressions, action, {.time = 10 * time::seconds_per_day},
                         12 * time::seconds_per_day, given[3], is_there);
  return found.is_ready ? Json(found.facts.found_uris) : Json(false);
}

Json producers(const Json& given) {
  ir::Program program{plan::Plan{.dates = {0, 364}}};
  ir::Algebra& algebra = program.algebra();
  ir::Texts& texts = program.texts();

  for (const Json& job : given[0]) {
    plan::Daily daily;
    for (const time::Day day : job["days"]) {
      daily.days.insert(day);
    }

    const ir::Number period = algebra.divide(algebra.run_day(), job.value("per", 1));
    const ir::Text name = job.contains("name") ? ir::Text(job["name"].get<std::string>())
                                               : ir::Text("p") + texts.digits(period);
    program.add_job({.schedule = program.add_schedule(daily), .products = {{texts.store(name)}}},
                    {});
  }

  Json runs = Json::array();
  for (const plan::Run& run : plan::Producers(program.plan()).of({given[1]}, given[2])) {
    runs.push_back({run.moment.day, support::index_of(run.job)});
  }
  return runs;
}

}  // namespace

Rules plan_rules() {
  return {
      {"dates.add_months", operation(plan::Op::AddMonths)},
      {"dates.day_of_month", operation(plan::Op::DayOfMonth)},
      {"dates.day_of_year", operation(plan::Op::DayOfYear)},
      {"dates.divide", operation(plan::Op::Divide)},
      {"dates.first_of_month", operation(plan::Op::FirstOfMonth)},
      {"dates.modulo", operation(plan::Op::Modulo)},
      {"dates.month", operation(plan::Op::Month)},
      {"dates.month_start", operation(plan::Op::MonthStart)},
      {"dates.weekday", operation(plan::Op::Weekday)},
      {"dates.year", operation(plan::Op::Year)},
      {"inputs.producers", producers},
      {"inputs.readiness", readiness},
      {"schedules.cron", cron_times},
      {"schedules.instance_at",
       [](const Json& given) { return recurrence_of(given).at(given[3]); }},
      {"schedules.instance_index",
       [](const Json& given) { return recurrence_of(given).index_at(given[3]); }},
      {"schedules.to_instant",
       [](const Json& given) { return zone_of(given[0]).to_instant(given[1]); }},
      {"schedules.to_wall", [](const Json& given) { return zone_of(given[0]).to_wall(given[1]); }},
  };
}

}  // namespace pwc::parity
