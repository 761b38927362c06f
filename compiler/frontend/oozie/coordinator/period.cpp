#include "compiler/frontend/oozie/coordinator/period.h"

#include <set>

#include <fmt/core.h>

#include "compiler/frontend/oozie/el/coercion.h"
#include "compiler/frontend/oozie/rules/rules.h"

namespace pwc::frontend::oozie::coordinator {
namespace {

using PeriodUnit = time::Recurrence::Unit;

struct Amount {
  std::int64_t count;
  PeriodUnit unit;
};

Amount amount_of(const el::Call& call) {
  const std::int64_t count = call.integer(0).constant().value_or(0);
  if (count <= 0) {
    throw el::EvaluationError{fmt::format("`{}` needs a number above 0, not {}", call.name, count),
                              std::to_string(count)};
  }

  if (call.name == "coord:minutes" || call.name == "coord:hours") {
    return {call.name == "coord:hours" ? count * 60 : count, PeriodUnit::Minute};
  }
  if (call.name == "coord:months" || call.name == "coord:endOfMonths") {
    return {count, PeriodUnit::Month};
  }
  return {count, PeriodUnit::Day};
}

std::optional<std::int64_t> count_in(const EvaluatedText& evaluated) {
  const std::optional<std::int64_t> count = el::parse_integer(evaluated.word());
  return evaluated.is_known() && count >= INT32_MIN && count <= INT32_MAX ? count : std::nullopt;
}

// Oozie adds the numbers as they are, and keeps the last unit.
Period add_in_minutes(const xml::Text& text, el::Phase phase, ApplicationReader& reader) {
  Period period{reader.evaluate_fully(text, phase, [](const el::Call& call) {
    const Amount amount = amount_of(call);
    const std::int64_t scale = anchor_of(call.name) == Period::Anchor::Week ? 7 : 1;
    return el::Value::of_integer(approximate_seconds(amount.count * scale, amount.unit) / 60);
  })};
  period.count = count_in(period.evaluated);

  reader
      .report(diagnostics::rules::mixed_units, text.location,
              "Oozie does not convert between these units")
      .note(fmt::format("it would add the bare numbers; pwc takes this as {} minutes",
                        period.evaluated.word()))
      .help(fmt::format("use one unit, as in `{}`", period.evaluated.word()));
  return period;
}

}  // namespace

std::optional<time::Recurrence> Period::from(time::Instant origin, const time::Zone& zone,
                                             ApplicationReader& reader) const {
  if (!evaluated.is_known()) {
    return std::nullopt;
  }

  if (!count || *count <= 0) {
    diagnostics::Diagnostic& found = reader.report(
        diagnostics::rules::invalid_frequency, evaluated,
        fmt::format("the frequency `{}` is not a whole number above 0", evaluated.word()));

    if (evaluated.word().starts_with("${")) {
      found.help("Oozie does not evaluate an expression that comes from a property");
    } else if (evaluated.word().ends_with(".0")) {
      found.help("`/` always gives a fraction; pass it to `coord:minutes`");
    }
    return std::nullopt;
  }

  if (anchor != Anchor::None) {
    origin = period_start(reader.program.algebra(), origin, anchor, 1, zone).expect_constant();
  }

  // Minutes are elapsed time, so equal schedules in different zones are one.
  return time::Recurrence{origin, anchor == Anchor::Week ? *count * 7 : *count, unit,
                          unit == PeriodUnit::Minute ? time::Zone() : zone};
}

Period read_period(const xml::Text& text, el::Phase phase, ApplicationReader& reader) {
  Period period;
  std::set<std::pair<PeriodUnit, bool>> units;

  period.evaluated = reader.evaluate_fully(text, phase, [&](const el::Call& call) {
    const Amount amount = amount_of(call);
    period.unit = amount.unit;
    period.anchor = anchor_of(call.name);

    units.emplace(period.unit, period.anchor == Period::Anchor::Week);
    return el::Value::of_integer(amount.count);
  });
  period.count = count_in(period.evaluated);

  return period.count && units.size() > 1 ? add_in_minutes(text, phase, reader) : period;
}

ir::Number period_start(ir::Algebra& algebra, ir::Number instant, Period::Anchor anchor,
                        ir::Number periods, const time::Zone& zone) {
  ir::Number day = algebra.day_of(algebra.to_wall(zone, instant));

  if (anchor == Period::Anchor::Month) {
    day = algebra.add_months(algebra.month_start(day), periods);
  } else if (anchor == Period::Anchor::Week) {
    day = algebra.add(algebra.subtract(day, algebra.weekday(day)), algebra.multiply(periods, 7));
  } else {
    day = algebra.add(day, periods);
  }
  return algebra.to_instant(zone, algebra.multiply(day, time::seconds_per_day));
}

Period::Anchor anchor_of(std::string_view function) {
  if (function == "coord:endOfDays") {
    return Period::Anchor::Day;
  }
  if (function == "coord:endOfWeeks") {
    return Period::Anchor::Week;
  }
  return function == "coord:endOfMonths" ? Period::Anchor::Month : Period::Anchor::None;
}

std::int64_t approximate_seconds(std::int64_t count, PeriodUnit unit) {
  if (unit == PeriodUnit::Minute) {
    return count * time::seconds_per_minute;
  }
  return count * time::seconds_per_day * (unit == PeriodUnit::Month ? 30 : 1);
}

}  // namespace pwc::frontend::oozie::coordinator
