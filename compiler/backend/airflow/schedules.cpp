#include "compiler/backend/airflow/schedules.h"

#include <algorithm>

#include <fmt/core.h>

#include "compiler/backend/airflow/expressions.h"
#include "runtime/time/cron_fields.h"

namespace pwc::backend::airflow {
namespace {

constexpr std::int64_t minutes_in_hour = 60;

// Python's dates stop at the year 9999, and a run has to be able to name later ones.
time::Instant within_python_years(time::Instant end) {
  return std::min(end, time::first_of_month(9000, 1) * time::seconds_per_day);
}

std::string seconds_code(std::int64_t seconds) {
  const bool is_hours = seconds != 0 && seconds % time::seconds_per_hour == 0;
  return is_hours ? fmt::format("{} * 3600", seconds / time::seconds_per_hour)
                  : std::to_string(seconds);
}

std::string daily_code(DagFile& file, const time::DaySet* days, std::int64_t lag,
                       std::int64_t time_of_day) {
  Codes arguments{"PROJECT", file.days(days), "lag=" + seconds_code(lag)};
  if (time_of_day != 0) {
    arguments.push_back("time_of_day=" + seconds_code(time_of_day));
  }
  return file.constant("SCHEDULE", file.call("Daily", arguments));
}

std::string nominal_code(DagFile& file, const plan::Schedule& schedule) {
  if (const auto* periodic = std::get_if<plan::Periodic>(&schedule)) {
    return file.call("Periodic", {"PROJECT", recurrence_code(file, periodic->recurrence),
                                  "end=" + instant_literal(within_python_years(periodic->end))});
  }

  if (std::holds_alternative<plan::Unscheduled>(schedule)) {
    return file.call("Unscheduled", {"PROJECT"});
  }

  const auto& cron = std::get<time::Cron>(schedule);
  const time::Instant end = within_python_years(cron.end);
  const time::Zone clock = time::Zone::fixed(cron.offset);

  Codes arguments{
      "PROJECT",
      file.call("Days", days_arguments(cron, {clock.day_at(cron.start), clock.day_at(end)})),
      "hours=" + python_set(cron.hours),
      "minutes=" + python_set(cron.minutes),
      "start=" + instant_literal(cron.start),
      "end=" + instant_literal(end)};
  if (cron.offset != 0) {
    arguments.push_back("offset=" + seconds_code(cron.offset));
  }
  return file.call("Cron", arguments);
}

std::string time_fields(std::int64_t time_of_day) {
  const std::int64_t minutes = time_of_day / time::seconds_per_minute;
  return fmt::format("{} {}", minutes % minutes_in_hour, minutes / minutes_in_hour);
}

// The line fires every so many minutes in UTC, or more often where that does not divide an hour.
std::string minutes_line(const time::Recurrence& recurrence) {
  const std::int64_t start = time::floor_divide(recurrence.origin, time::seconds_per_minute);
  std::uint64_t minutes = 0;
  std::uint64_t hours = 0;

  for (std::int64_t step = 0; step < time::minutes_per_day; step += recurrence.count) {
    const std::int64_t minute = time::floor_modulo(start + step, time::minutes_per_day);
    minutes |= std::uint64_t{1} << (minute % minutes_in_hour);
    hours |= std::uint64_t{1} << (minute / minutes_in_hour);
  }
  return time::cron_field(minutes, 0, 59) + " " + time::cron_field(hours, 0, 23);
}

// The cron has the days that a recurrence can fall on, as its own zone shows them.
time::Cron days_of_recurrence(const time::Recurrence& recurrence, const time::Zone& zone) {
  // The samples are enough to show every weekday, date and month that the recurrence ever meets.
  constexpr std::int64_t samples = 1500;
  constexpr time::Day horizon = 150'000;

  const time::Day first = zone.day_at(recurrence.origin);
  time::DaySet days;
  for (std::int64_t index = 0; index < samples; ++index) {
    const time::Day day = zone.day_at(recurrence.at(index));
    if (day > first + horizon) {
      break;
    }
    days.insert(day);
  }
  return covering_cron(days);
}

std::string periodic_line(const time::Recurrence& recurrence) {
  using Unit = time::Recurrence::Unit;
  const time::Zone zone = recurrence.unit == Unit::Minute ? time::Zone() : recurrence.zone;

  const std::int64_t days =
      recurrence.unit == Unit::Minute ? recurrence.count / time::minutes_per_day : recurrence.count;
  const bool has_pattern = recurrence.unit == Unit::Month || (days > 0 && days % 7 == 0);
  const std::string day_part =
      has_pattern ? day_fields(days_of_recurrence(recurrence, zone)) : "* * *";

  if (recurrence.unit == Unit::Minute) {
    return minutes_line(recurrence) + " " + day_part;
  }
  return time_fields(time::floor_modulo(zone.to_wall(recurrence.origin), time::seconds_per_day)) +
         " " + day_part;
}

std::string trigger_call(const std::string& schedule, const std::string& line) {
  return fmt::format("**{}.trigger({})", schedule, line.empty() ? "" : string_literal(line));
}

}  // namespace

std::string schedule_code(DagFile& file, TaskId task, const time::DaySet* days) {
  const Task& scheduled = file.layout().tasks[task];
  const plan::Schedule& schedule =
      file.plan().schedules[file.plan().jobs[scheduled.variants.front()].schedule];

  if (const auto* daily = std::get_if<plan::Daily>(&schedule)) {
    return daily_code(file, days, file.layout().dags[scheduled.dag].lag, daily->time_of_day);
  }
  return file.constant("SCHEDULE", nominal_code(file, schedule));
}

std::string trigger_code(DagFile& file) {
  const Dag& dag = file.dag();
  Calendars& calendars = file.layout().calendars;

  if (dag.days != nullptr) {
    const time::DaySet due_days = dag.days->shifted(dag.lag / time::seconds_per_day);
    return trigger_call(daily_code(file, dag.days, dag.lag, 0),
                        time_fields(dag.lag % time::seconds_per_day) + " " +
                            day_fields(calendars.cover(calendars.intern(due_days))));
  }

  const plan::JobId job = file.layout().tasks[dag.tasks.front()].variants.front();
  const plan::Schedule& schedule = file.plan().schedules[file.plan().jobs[job].schedule];
  const std::string name = schedule_code(file, dag.tasks.front(), nullptr);

  if (const auto* cron = std::get_if<time::Cron>(&schedule)) {
    return trigger_call(name, fmt::format("{} {} {}", time::cron_field(cron->minutes, 0, 59),
                                          time::cron_field(cron->hours, 0, 23), day_fields(*cron)));
  }

  const auto* periodic = std::get_if<plan::Periodic>(&schedule);
  const bool has_line = periodic != nullptr && !counts_from_start(schedule);
  return trigger_call(name, has_line ? periodic_line(periodic->recurrence) : "");
}

bool counts_from_start(const plan::Schedule& schedule) {
  const auto* periodic = std::get_if<plan::Periodic>(&schedule);
  if (periodic == nullptr || periodic->recurrence.unit != time::Recurrence::Unit::Minute) {
    return false;
  }

  const std::int64_t minutes = periodic->recurrence.count;
  return time::minutes_per_day % minutes != 0 && minutes % time::minutes_per_day != 0;
}

}  // namespace pwc::backend::airflow
