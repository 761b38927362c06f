#include "compiler/backend/oozie/time_format.h"

#include <cstdlib>

#include <fmt/core.h>

#include "runtime/time/cron_fields.h"

namespace pwc::backend::oozie {
namespace {

constexpr time::ListStyle as_numbers{.shortest_range = 2};

// Oozie's numbers for weekdays are not cron's: its 1 is Sunday.
constexpr time::ListStyle as_weekdays{.spell = time::cron_weekday, .shortest_range = 2};

std::string cron_days(const time::Cron& cron) {
  std::string days = time::cron_field(cron.days, 1, 31, as_numbers);
  if (cron.days_before_last) {
    days = *cron.days_before_last == 0 ? "L" : fmt::format("L-{}", *cron.days_before_last);
  }
  return days + (cron.moves_off_weekend ? "W" : "");
}

std::string cron_weekdays(const time::Cron& cron) {
  std::string weekdays = time::cron_field(cron.weekdays, 0, 6, as_weekdays);
  if (cron.week != time::Cron::every_week) {
    weekdays += cron.week == time::Cron::last_week ? "L" : fmt::format("#{}", cron.week);
  }
  return weekdays;
}

std::string cron_text(const time::Cron& cron) {
  const std::string days = cron_days(cron);
  const std::string weekdays = cron_weekdays(cron);

  // A day fires if either field picks it, but a `*` gives way to the other field.
  const bool is_every_day = days == "*" || weekdays == "*";
  return fmt::format("{} {} {} {} {}", time::cron_field(cron.minutes, 0, 59, as_numbers),
                     time::cron_field(cron.hours, 0, 23, as_numbers),
                     is_every_day || days.empty() ? "*" : days,
                     time::cron_field(cron.months, 1, 12, as_numbers),
                     is_every_day || weekdays.empty() ? "*" : weekdays);
}

}  // namespace

std::string ServerClock::format(time::Instant time) const {
  std::string text = time::format_instant(time + offset);
  if (offset != 0) {
    text.replace(text.size() - 1, 1, time::format_offset(offset, ""));
  }
  return text;
}

time::Zone ServerClock::zone(std::int64_t east) const {
  return offset + east == 0 ? time::Zone() : time::Zone::fixed(offset + east);
}

std::string zone_name(const time::Zone& zone) {
  const std::optional<std::int64_t> offset = zone.fixed_offset();
  if (!offset) {
    return zone.name();
  }
  return *offset == 0 ? "UTC" : "GMT" + time::format_offset(*offset, ":");
}

std::string frequency_of(const time::Recurrence& recurrence) {
  const auto call = [](std::string_view unit, std::int64_t count) {
    return fmt::format("${{coord:{}({})}}", unit, count);
  };

  if (recurrence.unit == time::Recurrence::Unit::Minute) {
    return recurrence.count % 60 == 0 ? call("hours", recurrence.count / 60)
                                      : call("minutes", recurrence.count);
  }
  return call(recurrence.unit == time::Recurrence::Unit::Day ? "days" : "months", recurrence.count);
}

Attributes schedule_attributes(const plan::Schedule& schedule, ServerClock clock) {
  if (const auto* cron = std::get_if<time::Cron>(&schedule)) {
    return {{"frequency", cron_text(*cron)},
            {"start", clock.format(cron->start)},
            {"end", clock.format(cron->end)}};
  }

  const auto& periodic = std::get<plan::Periodic>(schedule);
  return {{"frequency", frequency_of(periodic.recurrence)},
          {"start", clock.format(periodic.recurrence.origin)},
          {"end", clock.format(periodic.end)}};
}

}  // namespace pwc::backend::oozie
