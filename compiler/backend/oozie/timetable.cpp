#include "compiler/backend/oozie/timetable.h"

#include <array>
#include <cstdlib>
#include <span>
#include <vector>

#include <absl/strings/str_join.h>
#include <fmt/core.h>

namespace pwc::backend::oozie {
namespace {

// Names, since Oozie's numbers are not cron's: its 1 is Sunday.
constexpr auto weekday_names =
    std::to_array<std::string_view>({"SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT"});

std::string offset_text(std::int64_t offset, std::string_view separator) {
  const std::int64_t minutes = std::abs(offset) / plan::seconds_per_minute;
  return fmt::format("{}{:02}{}{:02}", offset < 0 ? '-' : '+', minutes / 60, separator,
                     minutes % 60);
}

// `1,3-5`, or `*` when the set has all from `low` to `high`.
std::string cron_list(std::uint64_t set, int low, int high,
                      std::span<const std::string_view> names = {}) {
  const auto has = [&](int value) { return value <= high && ((set >> value) & 1) != 0; };
  const auto word = [&](int value) {
    return names.empty() ? std::to_string(value) : std::string(names[value]);
  };

  std::vector<std::string> items;
  for (int first = low; first <= high; ++first) {
    int last = first;
    while (has(first) && has(last + 1)) {
      ++last;
    }

    if (first == low && last == high) {
      return "*";
    }
    if (has(first)) {
      items.push_back(first == last ? word(first) : word(first) + "-" + word(last));
    }
    first = last;
  }
  return absl::StrJoin(items, ",");
}

std::string cron_days(const plan::Cron& cron) {
  std::string days = cron_list(cron.days, 1, 31);
  if (cron.days_before_last) {
    days = *cron.days_before_last == 0 ? "L" : fmt::format("L-{}", *cron.days_before_last);
  }
  return days + (cron.moves_off_weekend ? "W" : "");
}

std::string cron_weekdays(const plan::Cron& cron) {
  std::string weekdays = cron_list(cron.weekdays, 0, 6, weekday_names);
  if (cron.week != plan::Cron::every_week) {
    weekdays += cron.week == plan::Cron::last_week ? "L" : fmt::format("#{}", cron.week);
  }
  return weekdays;
}

std::string cron_text(const plan::Cron& cron) {
  const std::string days = cron_days(cron);
  const std::string weekdays = cron_weekdays(cron);

  // A day fires if either field picks it, but a `*` gives way to the other field.
  const bool is_every_day = days == "*" || weekdays == "*";
  return fmt::format("{} {} {} {} {}", cron_list(cron.minutes, 0, 59), cron_list(cron.hours, 0, 23),
                     is_every_day || days.empty() ? "*" : days, cron_list(cron.months, 1, 12),
                     is_every_day || weekdays.empty() ? "*" : weekdays);
}

}  // namespace

std::string Clock::format(plan::Instant time) const {
  std::string text = plan::format_instant(time + offset);
  if (offset != 0) {
    text.replace(text.size() - 1, 1, offset_text(offset, ""));
  }
  return text;
}

plan::Zone Clock::zone(std::int64_t east) const {
  return offset + east == 0 ? plan::Zone() : plan::Zone::fixed(offset + east);
}

std::string zone_name(const plan::Zone& zone) {
  const std::optional<std::int64_t> offset = zone.fixed_offset();
  if (!offset) {
    return zone.name();
  }
  return *offset == 0 ? "UTC" : "GMT" + offset_text(*offset, ":");
}

std::string frequency_of(const plan::Recurrence& recurrence) {
  const auto call = [](std::string_view unit, std::int64_t count) {
    return fmt::format("${{coord:{}({})}}", unit, count);
  };

  if (recurrence.unit == plan::Recurrence::Unit::Minute) {
    return recurrence.count % 60 == 0 ? call("hours", recurrence.count / 60)
                                      : call("minutes", recurrence.count);
  }
  return call(recurrence.unit == plan::Recurrence::Unit::Day ? "days" : "months", recurrence.count);
}

Attributes timetable_of(const plan::Schedule& schedule, Clock clock) {
  if (const auto* cron = std::get_if<plan::Cron>(&schedule)) {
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
