#include "compiler/frontend/oozie/coordinator/timetable.h"

#include <algorithm>

#include <fmt/core.h>

#include "compiler/frontend/oozie/coordinator/cron_syntax.h"
#include "compiler/frontend/oozie/coordinator/lints.h"
#include "compiler/frontend/oozie/coordinator/period.h"
#include "compiler/frontend/oozie/coordinator/zones.h"
#include "compiler/frontend/oozie/rules/rules.h"

namespace pwc::frontend::oozie::coordinator {
namespace {

// The stand-ins are 2020-01-01, and a span in which most jobs of today run.
constexpr time::Instant stand_in_start = 18'262 * time::seconds_per_day;
constexpr std::int64_t stand_in_span = 20 * 366 * time::seconds_per_day;

// A calendar repeats after 400 years, but every cron that fires at all does so within 40.
constexpr std::int64_t longest_cron_gap = 41 * 366 * time::seconds_per_day;

// This finds the first nominal time at or after `from`, wherever the coordinator ends.
std::optional<time::Instant> next_time(const plan::Schedule& schedule, time::Instant from) {
  if (const auto* cron = std::get_if<time::Cron>(&schedule)) {
    return cron->first_between(from, from + longest_cron_gap);
  }

  const time::Recurrence& recurrence = std::get<plan::Periodic>(schedule).recurrence;
  return recurrence.at(std::max<std::int64_t>(0, recurrence.index_at(from - 1) + 1));
}

std::optional<time::Cron> read_cron(const EvaluatedText& frequency, ApplicationReader& reader) {
  try {
    const time::Cron cron = parse_cron(frequency.word());
    check_cron_weekday(cron, frequency, reader);
    return cron;
  } catch (const el::EvaluationError& error) {
    diagnostics::Diagnostic& found =
        reader.report(diagnostics::rules::invalid_frequency, frequency,
                      fmt::format("in the frequency `{}`, {}", frequency.word(), error.message));
    if (!error.help.empty()) {
      found.help(error.help);
    }
    add_cron_fix(frequency, found);
    return std::nullopt;
  }
}

std::optional<plan::Schedule> read_schedule(const Period& frequency, time::Instant start,
                                            const Timetable& timetable, ApplicationReader& reader) {
  const std::string& word = frequency.evaluated.word();

  if (frequency.evaluated.is_known() && word.find(' ') != std::string::npos &&
      !word.starts_with("${")) {
    std::optional<time::Cron> cron = read_cron(frequency.evaluated, reader);
    if (!cron) {
      return std::nullopt;
    }

    cron->offset = static_cast<std::int32_t>(timetable.processing_zone.offset);
    cron->start = start;
    cron->end = timetable.end;
    return *cron;
  }

  const std::optional<time::Recurrence> recurrence = frequency.from(start, timetable.zone, reader);
  if (!recurrence) {
    return std::nullopt;
  }

  const std::int64_t shortest = reader.loader().context.settings.server.shortest_frequency;
  if (recurrence->unit == time::Recurrence::Unit::Minute && recurrence->count < shortest) {
    reader
        .report(diagnostics::rules::custom_server, frequency.evaluated,
                fmt::format("Oozie refuses a frequency below {} minutes, and this is {}", shortest,
                            recurrence->count))
        .help(fmt::format("if your server takes it, put `shortest_frequency = {}` under `[server]` "
                          "in pwc.toml",
                          recurrence->count))
        .setting({"server", "shortest_frequency", recurrence->count});
  }
  return plan::Periodic{*recurrence, timetable.end};
}

// This gives the timetable its end and its processing zone. The result is the start.
time::Instant read_span(const EvaluatedText& start_text, const EvaluatedText& end_text,
                        Timetable& timetable, ApplicationReader& reader) {
  const std::optional<Timestamp> start = read_timestamp(start_text, reader);
  if (start) {
    timetable.processing_zone = start->processing_zone;
  } else if (const std::optional<Timestamp> other = parse_timestamp(end_text.word())) {
    timetable.processing_zone = other->processing_zone;
  }

  std::optional<time::Instant> end = read_time(end_text, timetable.processing_zone, reader);
  if (start && end && *end <= start->instant) {
    reader
        .report(diagnostics::rules::invalid_value, end_text,
                fmt::format("the end, {}, is not after the start, {}", end_text.word(),
                            start_text.word()))
        .note(start_text.origin(), "the start is here");
    end.reset();
  }

  timetable.is_start_in_doubt = !start;
  timetable.is_end_in_doubt = !end;
  timetable.end = end.value_or((start ? start->instant : stand_in_start) + stand_in_span);
  return start ? start->instant
               : std::min(stand_in_start, timetable.end - 366 * time::seconds_per_day);
}

}  // namespace

std::vector<time::Instant> Timetable::samples() const {
  constexpr std::size_t consecutive = 32;
  constexpr std::size_t monthly = 14;

  // The stride is a little over 29 days, so that the weekday and the time of day move on too.
  constexpr std::int64_t stride = 29 * time::seconds_per_day + 7 * time::seconds_per_hour;

  std::vector<time::Instant> times;
  for (auto time = first; schedule && time && *time < end && times.size() < consecutive + monthly;
       time = next_time(*schedule, *time + (times.size() < consecutive ? 1 : stride))) {
    times.push_back(*time);
  }
  return times;
}

std::int64_t Timetable::shortest_gap() const {
  if (!schedule || !first) {
    return 0;
  }
  if (const auto* periodic = std::get_if<plan::Periodic>(&*schedule)) {
    return approximate_seconds(periodic->recurrence.count, periodic->recurrence.unit);
  }

  std::int64_t shortest = longest_cron_gap;
  time::Instant time = *first;
  for (int step = 0; step < 8; ++step) {
    const time::Instant next = next_time(*schedule, time + 1).value_or(time + longest_cron_gap);
    shortest = std::min(shortest, next - time);
    time = next;
  }
  return shortest;
}

Timetable read_timetable(const xml::Element& coordinator, ApplicationReader& reader) {
  const auto setting = [&](std::string_view name) {
    return reader.evaluate_fully(coordinator.attribute(name), el::Phase::Setting);
  };

  const Period frequency =
      read_period(coordinator.attribute("frequency"), el::Phase::Frequency, reader);
  const EvaluatedText start_text = setting("start");
  const EvaluatedText end_text = setting("end");

  Timetable timetable;
  const time::Instant start = read_span(start_text, end_text, timetable, reader);

  const EvaluatedText zone_name = setting("timezone");
  const std::optional<time::Zone> zone = read_zone(zone_name, reader);
  timetable.zone = zone.value_or(time::Zone());
  timetable.is_start_in_doubt = timetable.is_start_in_doubt || !zone;

  const std::optional<plan::Schedule> schedule = read_schedule(frequency, start, timetable, reader);
  if (!schedule) {
    return timetable;
  }

  const time::Instant first = next_time(*schedule, start).value_or(timetable.end);
  const auto* cron = std::get_if<time::Cron>(&*schedule);
  if (cron != nullptr && first >= timetable.end) {
    if (!timetable.is_in_doubt() || !next_time(*schedule, start)) {
      reader.report(diagnostics::rules::invalid_frequency, frequency.evaluated,
                    fmt::format("the cron `{}` never fires between the start and the end",
                                frequency.evaluated.word()));
    }
    return timetable;
  }

  timetable.schedule = schedule;
  timetable.first = first < timetable.end ? std::optional(first) : std::nullopt;

  if (zone && cron != nullptr) {
    check_cron_ignores_timezone(*cron, frequency.evaluated, zone_name, timetable, reader);
  } else if (zone) {
    check_day_in_minutes(frequency, zone_name, *zone, timetable, reader);
  }
  return timetable;
}

}  // namespace pwc::frontend::oozie::coordinator
