#include "compiler/diff/schedules.h"

#include <algorithm>
#include <array>
#include <map>

#include <fmt/format.h>

#include "compiler/ir/wording.h"
#include "runtime/time/cron_fields.h"

namespace pwc::diff {
namespace {

// A timetable covers all the runs of a job.
struct Timetable {
  // A PBC job's dates are keyed by its target time.
  std::map<std::int32_t, time::DaySet> days;

  std::vector<std::string> frequencies;

  bool operator==(const Timetable&) const = default;
};

std::string cron_field(std::uint64_t set, int first, int last) {
  return set == 0 ? "?" : time::cron_field(set, first, last, {.shortest_range = 2});
}

std::string describe_times(time::Instant start, time::Instant end) {
  return fmt::format("from {} to {}", time::format_instant(start), time::format_instant(end));
}

std::string describe_cron(const time::Cron& cron) {
  std::string days = cron_field(cron.days, 1, 31);
  if (cron.days_before_last) {
    days = *cron.days_before_last == 0 ? "L" : fmt::format("L-{}", *cron.days_before_last);
  }
  if (cron.moves_off_weekend) {
    days += "W";
  }

  // Oozie counts Sunday as 1.
  std::string weekdays = cron_field(std::uint64_t{cron.weekdays} << 1, 1, 7);
  if (cron.week != time::Cron::every_week) {
    weekdays += cron.week == time::Cron::last_week ? "L" : fmt::format("#{}", cron.week);
  }

  return fmt::format("`{} {} {} {} {}` in {} {}", cron_field(cron.minutes, 0, 59),
                     cron_field(cron.hours, 0, 23), days, cron_field(cron.months, 1, 12), weekdays,
                     time::Zone::fixed(cron.offset).name(), describe_times(cron.start, cron.end));
}

std::string describe_periodic(const plan::Periodic& periodic) {
  return describe_frequency(periodic.recurrence) + " " +
         describe_times(periodic.recurrence.origin, periodic.end);
}

Timetable timetable_of(const ComparedPlan& compared, const Templates& templates,
                       const time::DaySet& dates) {
  Timetable timetable;

  for (const plan::JobId job : templates) {
    const plan::Schedule& schedule = compared.schedule_of(job);

    if (const auto* daily = std::get_if<plan::Daily>(&schedule)) {
      time::DaySet& days = timetable.days[daily->time_of_day];
      days |= daily->days;
      days &= dates;
    } else if (const auto* cron = std::get_if<time::Cron>(&schedule)) {
      timetable.frequencies.push_back(describe_cron(*cron));
    } else if (const auto* periodic = std::get_if<plan::Periodic>(&schedule)) {
      timetable.frequencies.push_back(describe_periodic(*periodic));
    } else {
      timetable.frequencies.emplace_back("only when it is asked for");
    }
  }
  return timetable;
}

std::vector<std::string> describe_timetable(const Timetable& timetable, const time::DaySet& dates) {
  std::vector<std::string> lines = timetable.frequencies;

  for (const auto& [time, days] : timetable.days) {
    std::string words = ir::describe_days(days, dates);
    if (!words.starts_with("on ")) {
      words.insert(0, words.empty() ? "every day" : "every day ");
    }
    if (time != 0) {
      words += fmt::format(", for {:02}:{:02}", time / 3600, time / 60 % 60);
    }
    lines.push_back(words);
  }
  return lines;
}

Timetable without_days_of(Timetable timetable, const Timetable& other) {
  for (const auto& [time, days] : other.days) {
    timetable.days[time] -= days;
  }
  std::erase_if(timetable.days, [](const auto& entry) { return entry.second.empty(); });
  return timetable;
}

time::DateRange dates_to_compare(const JobPair& job) {
  const time::DateRange before = job.before.plan.dates;
  const time::DateRange after = job.after.plan.dates;

  if (job.old_templates.empty() || job.new_templates.empty()) {
    return job.old_templates.empty() ? after : before;
  }
  return {std::max(before.first, after.first), std::min(before.last, after.last)};
}

}  // namespace

std::optional<Change> compare_schedules(const JobPair& job) {
  const time::DaySet dates(dates_to_compare(job));
  const Timetable before = timetable_of(job.before, job.old_templates, dates);
  const Timetable after = timetable_of(job.after, job.new_templates, dates);
  if (before == after) {
    return std::nullopt;
  }

  const Change change{"runs", describe_timetable(before, dates), describe_timetable(after, dates)};
  if (change.removed != change.added) {
    return change;
  }

  // Irregular calendars can read alike.
  return Change{"runs", describe_timetable(without_days_of(before, after), dates),
                describe_timetable(without_days_of(after, before), dates)};
}

std::string describe_frequency(const time::Recurrence& times) {
  constexpr std::array units{"minute", "day", "month"};

  const bool is_elapsed = times.unit == time::Recurrence::Unit::Minute;
  const bool is_in_hours = is_elapsed && times.count % 60 == 0;
  const std::int64_t count = is_in_hours ? times.count / 60 : times.count;
  const char* unit = is_in_hours ? "hour" : units[static_cast<std::size_t>(times.unit)];

  return fmt::format("every {}{}", count == 1 ? unit : fmt::format("{} {}s", count, unit),
                     is_elapsed ? "" : " in " + times.zone.name());
}

}  // namespace pwc::diff
