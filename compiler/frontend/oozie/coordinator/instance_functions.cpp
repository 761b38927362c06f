#include "compiler/frontend/oozie/coordinator/instance_functions.h"

#include <fmt/core.h>

#include "compiler/frontend/oozie/coordinator/time_functions.h"
#include "compiler/frontend/oozie/rules/rules.h"

namespace pwc::frontend::oozie::coordinator {

using el::TimeMeaning;
using el::Value;

InstanceFunctions::InstanceFunctions(const time::Recurrence& instances, const time::Zone& zone,
                                     const Timetable& timetable, ApplicationReader& reader)
    : instances_(instances),
      zone_(zone),
      timetable_(timetable),
      reader_(reader),
      algebra_(reader.program.algebra()),
      current_(algebra_.instance_index(instances, algebra_.run_time())) {}

Value InstanceFunctions::operator()(const el::Call& call) const {
  if (call.name == "coord:current" || call.name == "coord:currentRange") {
    const ir::Number newest = call.arguments.back().number;
    return instance(algebra_.add(current_, newest),
                    {TimeMeaning::Kind::Current, {call.integer(0), newest}});
  }
  if (call.name == "coord:offset") {
    return offset(call);
  }
  if (call.name.starts_with("coord:latest") || call.name.starts_with("coord:future")) {
    return search(call);
  }

  if (const Period::Anchor anchor = anchor_of(call.name); anchor != Period::Anchor::None) {
    const ir::Number periods = algebra_.add(call.integer(0), 1);
    const ir::Number start = period_start(algebra_, algebra_.run_time(), anchor, periods, zone_);
    return Value::of_string(std::string(call.name), {TimeMeaning::Kind::Boundary, {start}});
  }
  if (const std::optional<ir::Number> number = measure(call)) {
    return Value::of_integer(*number);
  }

  // The other functions take a time as their first argument.
  el::Call of_time = call;
  of_time.arguments[0] = as_time(call.arguments[0]);
  if (call.name == "coord:absolute") {
    const ir::Number start = instant_of(reader_.program, of_time.arguments[0]);
    return Value::of_string(std::string(call.name), {TimeMeaning::Kind::Boundary, {start}});
  }
  return call_time_function(of_time, timetable_.processing_zone, reader_).value_or(Value());
}

Value InstanceFunctions::instance(ir::Number index, TimeMeaning meaning) const {
  Value value = time_value(reader_.program, algebra_.instance_at(instances_, index),
                           timetable_.processing_zone);
  value.meaning = meaning;
  return value;
}

// An offset counts from `current(0)`, and not from the nominal time.
Value InstanceFunctions::offset(const el::Call& call) const {
  const TimeUnit unit = parse_time_unit(call.word(1));
  const ir::Number amount = algebra_.multiply(call.integer(0), unit.count);
  const ir::Number exact =
      advance(algebra_, algebra_.instance_at(instances_, current_), amount, unit.unit, zone_);

  ir::Number down = algebra_.instance_index(instances_, exact);
  ir::Number up = algebra_.add(algebra_.instance_index(instances_, algebra_.subtract(exact, 1)), 1);

  // In the dataset's own unit, instances can be counted, which a short month cannot upset.
  const bool is_elapsed = instances_.unit == time::Recurrence::Unit::Minute &&
                          unit.unit == time::Recurrence::Unit::Day && zone_.fixed_offset();
  if (unit.unit == instances_.unit || is_elapsed) {
    const ir::Number steps = algebra_.multiply(amount, is_elapsed ? 24 * 60 : 1);
    const std::int64_t count = instances_.count;

    down = algebra_.add(current_, algebra_.divide(steps, count));
    up = algebra_.add(current_, algebra_.divide(algebra_.add(steps, count - 1), count));
  }
  return instance(down, {TimeMeaning::Kind::Offset, {down, up, exact}});
}

Value InstanceFunctions::search(const el::Call& call) const {
  const bool is_latest = call.name.starts_with("coord:latest");
  const ir::Number from = call.integer(0);
  const ir::Number to = call.integer(call.name.ends_with("Range") ? 1 : 0);
  const ir::Number limit = is_latest ? 1 : call.arguments.back().number;

  const auto refuse_if = [&](ir::Number is_wrong, ir::Number argument, std::string_view wanted) {
    if (is_wrong == ir::Number(1)) {
      throw el::EvaluationError{.message = fmt::format("`{}` needs {}", call.name, wanted),
                                .offending = std::to_string(argument.addend().expect_constant()),
                                .rule = &diagnostics::rules::invalid_instance};
    }
  };
  for (const ir::Number end : {from, to}) {
    refuse_if(is_latest ? algebra_.less(0, end) : algebra_.less(end, 0), end,
              is_latest ? "a number of 0 or less" : "a number of 0 or more");
  }
  refuse_if(algebra_.less(limit, 1), limit, "a limit above 0");

  return Value::of_string(
      std::string(call.name),
      {is_latest ? TimeMeaning::Kind::Latest : TimeMeaning::Kind::Future, {from, to, limit}});
}

Value InstanceFunctions::as_time(Value value) const {
  const auto& operands = value.meaning.operands;

  if (value.meaning.kind == TimeMeaning::Kind::Current) {
    const ir::Number index = algebra_.add(current_, operands[1]);
    value.meaning = {TimeMeaning::Kind::Time, {algebra_.instance_at(instances_, index)}};
  } else if (value.meaning.kind == TimeMeaning::Kind::Offset) {
    value.meaning = {TimeMeaning::Kind::Time, {algebra_.instance_at(instances_, operands[0])}};
  }
  return value;
}

// The argument counts days or months, as the specification says.
std::optional<ir::Number> InstanceFunctions::measure(const el::Call& call) const {
  const ir::Number now = algebra_.run_time();

  if (call.name == "coord:tzOffset") {
    const ir::Number there = algebra_.to_wall(zone_, now);
    const ir::Number here = algebra_.to_wall(timetable_.zone, now);
    return algebra_.divide(algebra_.subtract(there, here), time::seconds_per_minute);
  }

  if (call.name == "coord:hoursInDay") {
    const ir::Number days = call.integer(0);
    const ir::Number start = period_start(algebra_, now, Period::Anchor::Day, days, zone_);
    const ir::Number end =
        period_start(algebra_, now, Period::Anchor::Day, algebra_.add(days, 1), zone_);

    // Half an hour counts as one, so that a range of hours covers the whole day.
    const ir::Number seconds =
        algebra_.add(algebra_.subtract(end, start), time::seconds_per_hour - 1);
    const ir::Number hours = algebra_.divide(seconds, time::seconds_per_hour);
    return algebra_.maximum(0, algebra_.minimum(hours, 48));
  }

  if (call.name == "coord:daysInMonth") {
    const ir::Number first = algebra_.month_start(algebra_.day_of(algebra_.to_wall(zone_, now)));
    return algebra_.day_of_month(algebra_.month_end(algebra_.add_months(first, call.integer(0))));
  }
  return std::nullopt;
}

}  // namespace pwc::frontend::oozie::coordinator
