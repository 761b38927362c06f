#include "compiler/frontend/oozie/coordinator/time_functions.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "compiler/frontend/oozie/coordinator/date_format.h"
#include "compiler/frontend/oozie/coordinator/lints.h"
#include "compiler/frontend/oozie/coordinator/zones.h"
#include "compiler/frontend/oozie/el/coercion.h"
#include "compiler/frontend/oozie/rules/rules.h"

namespace pwc::frontend::oozie::coordinator {
namespace {

using NamedUnit = std::pair<std::string_view, TimeUnit>;

constexpr auto time_units = std::to_array<NamedUnit>({
    {"MINUTE", {time::Recurrence::Unit::Minute, 1}},
    {"HOUR", {time::Recurrence::Unit::Minute, 60}},
    {"DAY", {time::Recurrence::Unit::Day, 1}},
    {"WEEK", {time::Recurrence::Unit::Day, 7}},
    {"MONTH", {time::Recurrence::Unit::Month, 1}},
    {"YEAR", {time::Recurrence::Unit::Month, 12}},
    {"END_OF_DAY", {time::Recurrence::Unit::Day, 1}},
    {"END_OF_WEEK", {time::Recurrence::Unit::Day, 7}},
    {"END_OF_MONTH", {time::Recurrence::Unit::Month, 1}},
});

// `formatTime` can put a time together, as in "yyyy-MM-01'T'00:00'Z'", where each field is either
// one hole or constant. A stand-in for the holes lets the ordinary parser check the rest.
std::optional<ir::Number> parse_assembled_time(ir::Algebra& algebra, const ir::Text& text) {
  std::array<std::optional<ir::Number>, 5> holes;
  std::string sample(text.literal_before(0));

  for (std::size_t index = 0; index < text.holes().size(); ++index) {
    const auto* digits = std::get_if<plan::Digits>(&text.holes()[index].piece);
    const auto field = static_cast<std::size_t>(std::ranges::count_if(
        sample, [](char byte) { return byte == '-' || byte == 'T' || byte == ':'; }));
    const std::string_view after = text.literal_before(index + 1);

    const bool is_whole_field = (sample.empty() || !absl::ascii_isdigit(sample.back())) &&
                                !after.empty() && !absl::ascii_isdigit(after.front());
    if (digits == nullptr || field >= holes.size() || !is_whole_field) {
      return std::nullopt;
    }

    holes[field] = algebra.load(digits->number);
    sample.append(field == 0 ? "2000" : "01").append(after);
  }

  const std::optional<Timestamp> parsed = parse_timestamp(sample);
  if (!parsed) {
    return std::nullopt;
  }

  const time::WallTime wall = parsed->instant + parsed->processing_zone.offset;
  const time::CivilDate date = time::to_civil(time::floor_divide(wall, time::seconds_per_day));
  const ir::Number day = algebra.make_day(
      holes[0].value_or(date.year), holes[1].value_or(date.month), holes[2].value_or(date.day));

  const ir::Number hours =
      algebra.add(algebra.multiply(day, 24), holes[3].value_or(algebra.hour(wall)));
  const ir::Number minutes =
      algebra.add(algebra.multiply(hours, 60), holes[4].value_or(algebra.minute(wall)));
  return algebra.subtract(algebra.multiply(minutes, time::seconds_per_minute),
                          parsed->processing_zone.offset);
}

ir::Number add_days_in(ir::Algebra& algebra, ir::Number instant, ir::Number days,
                       const time::Zone& zone) {
  const ir::Number seconds = algebra.multiply(days, time::seconds_per_day);
  const ir::Number elapsed = algebra.add(instant, seconds);
  if (zone.fixed_offset()) {
    return elapsed;
  }

  const ir::Number wanted_wall = algebra.add(algebra.to_wall(zone, instant), seconds);
  const ir::Number correction = algebra.subtract(wanted_wall, algebra.to_wall(zone, elapsed));

  const ir::Number corrected_wall = algebra.to_wall(zone, algebra.add(elapsed, correction));
  const ir::Number keeps_date =
      algebra.equal(algebra.day_of(corrected_wall), algebra.day_of(wanted_wall));
  return algebra.add(elapsed, algebra.multiply(keeps_date, correction));
}

ir::Number add_months_in(ir::Algebra& algebra, ir::Number instant, ir::Number months,
                         const time::Zone& zone) {
  const ir::Number wall = algebra.to_wall(zone, instant);
  const ir::Number day = algebra.add_months(algebra.day_of(wall), months);

  return algebra.to_instant(zone, algebra.add(algebra.multiply(day, time::seconds_per_day),
                                              algebra.modulo(wall, time::seconds_per_day)));
}

// The local digits are passed off as a time on the coordinator's clock.
el::Value shift_to_zone(const el::Call& call, const ProcessingZone& processing_zone,
                        ApplicationReader& reader) {
  const ir::Number instant = instant_of(reader.program, call.arguments[0]);
  const std::optional<time::Zone> zone =
      read_zone({el::Value::of_string(call.word(1)), call.location}, reader);
  if (!zone) {
    return {};
  }

  ir::Algebra& algebra = reader.program.algebra();
  return time_value(reader.program,
                    algebra.subtract(algebra.to_wall(*zone, instant), processing_zone.offset),
                    processing_zone);
}

}  // namespace

el::Value time_value(ir::Program& program, ir::Number instant,
                     const ProcessingZone& processing_zone) {
  return el::Value::of_string(
      format_time(program, instant, "yyyy-MM-dd'T'HH:mm", processing_zone) + processing_zone.suffix,
      {el::TimeMeaning::Kind::Time, {instant}});
}

ir::Number instant_of(ir::Program& program, const el::Value& value) {
  if (value.meaning.kind == el::TimeMeaning::Kind::Time) {
    return value.meaning.operands[0];
  }
  if (const std::optional<ir::Number> instant =
          parse_assembled_time(program.algebra(), value.text)) {
    return *instant;
  }

  const std::string text = el::shown(program, value.text);
  throw el::EvaluationError{fmt::format("`{}` is not a time", text), text,
                            "Oozie's form is `2025-01-31T09:00Z`, with no seconds",
                            &diagnostics::rules::invalid_value};
}

TimeUnit parse_time_unit(const std::string& word) {
  const auto* found = std::ranges::find(time_units, word, &NamedUnit::first);
  if (found == time_units.end()) {
    throw el::EvaluationError{fmt::format("`{}` is not a unit of time", word), word,
                              "the units are MINUTE, HOUR, DAY, WEEK, MONTH and YEAR"};
  }
  return found->second;
}

ir::Number advance(ir::Algebra& algebra, ir::Number instant, ir::Number amount,
                   time::Recurrence::Unit unit, const time::Zone& zone) {
  if (amount == ir::Number(0) || unit == time::Recurrence::Unit::Minute) {
    return algebra.add(instant, algebra.multiply(amount, time::seconds_per_minute));
  }
  return unit == time::Recurrence::Unit::Day ? add_days_in(algebra, instant, amount, zone)
                                             : add_months_in(algebra, instant, amount, zone);
}

std::optional<el::Value> call_time_function(const el::Call& call,
                                            const ProcessingZone& processing_zone,
                                            ApplicationReader& reader) {
  ir::Program& program = reader.program;
  ir::Algebra& algebra = program.algebra();

  if (call.name == "coord:formatTime") {
    ir::Text text =
        format_time(program, instant_of(program, call.arguments[0]), call.word(1), processing_zone);
    check_date_pattern(call.word(1), call.location, reader);
    return el::Value::of_string(std::move(text));
  }

  if (call.name == "coord:dateOffset") {
    const ir::Number instant = instant_of(program, call.arguments[0]);
    const TimeUnit unit = parse_time_unit(call.word(2));
    const ir::Number amount = algebra.multiply(call.integer(1), unit.count);
    return time_value(
        program,
        advance(algebra, instant, amount, unit.unit, time::Zone::fixed(processing_zone.offset)),
        processing_zone);
  }

  if (call.name == "coord:epochTime") {
    const ir::Number instant = instant_of(program, call.arguments[0]);
    const ir::Number is_millis = el::to_boolean(program, call.arguments[1]);
    const ir::Number scale = algebra.add(algebra.multiply(is_millis, 999), 1);
    return el::Value::of_string(program.texts().digits(algebra.multiply(instant, scale)));
  }

  if (call.name == "coord:dateTzOffset") {
    return shift_to_zone(call, processing_zone, reader);
  }
  return std::nullopt;
}

}  // namespace pwc::frontend::oozie::coordinator
