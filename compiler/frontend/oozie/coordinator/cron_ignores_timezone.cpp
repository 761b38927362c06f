#include <algorithm>
#include <bit>

#include <fmt/core.h>

#include "compiler/frontend/oozie/coordinator/lints.h"
#include "compiler/frontend/oozie/coordinator/zones.h"
#include "compiler/frontend/oozie/rules/rules.h"

namespace pwc::frontend::oozie::coordinator {
namespace {

bool survives_rotation(std::uint64_t set, std::int64_t by, int size) {
  const std::int64_t shift = time::floor_modulo(by, size);
  const std::uint64_t all = (std::uint64_t{1} << size) - 1;
  return (((set << shift) | (set >> (size - shift))) & all) == set;
}

bool is_every_day(const time::Cron& cron) {
  return std::popcount(cron.months) == 12 &&
         (std::popcount(cron.days) == 31 ||
          (std::popcount(cron.weekdays) == 7 && cron.week == time::Cron::every_week));
}

// A cron is indifferent if it fires at the same instants on a clock that is `seconds` ahead.
bool is_indifferent(const time::Cron& cron, std::int64_t seconds) {
  if (seconds == 0 || !is_every_day(cron)) {
    return seconds == 0;
  }
  if (seconds % time::seconds_per_hour == 0) {
    return survives_rotation(cron.hours, seconds / time::seconds_per_hour, 24);
  }

  // What fires every hour is rarely meant for a minute of the local clock.
  return std::popcount(cron.hours) == 24;
}

}  // namespace

void check_cron_ignores_timezone(const time::Cron& cron, const EvaluatedText& frequency,
                                 const EvaluatedText& zone_name, const Timetable& timetable,
                                 ApplicationReader& reader) {
  const auto is_harmless = [&](std::int64_t offset) {
    return is_indifferent(cron, offset - cron.offset);
  };
  if (std::ranges::all_of(offsets_during(timetable.zone, cron.start, cron.end), is_harmless)) {
    return;
  }

  diagnostics::Diagnostic& found =
      reader.report(diagnostics::rules::cron_ignores_timezone, frequency,
                    fmt::format("the cron `{}` is read in {}, not in {}", frequency.word(),
                                timetable.processing_zone.name(), zone_name.word()));

  for (const time::Instant time : timetable.samples()) {
    if (!is_harmless(timetable.zone.offset_at(time))) {
      const std::string local = time::format_wall_time(timetable.zone.to_wall(time));
      found.note(zone_name.origin(),
                 fmt::format("the action of {} is at {} here",
                             timetable.processing_zone.format(time), local.substr(11, 5)));
      break;
    }
  }

  const std::string clock = timetable.processing_zone.name();
  found.help(fmt::format("write the cron's hours in {0}, and `{0}` as the timezone", clock))
      .fix({zone_name.origin(), zone_name.word(), clock});

  if (is_every_day(cron) && std::popcount(cron.hours) == 1 && std::popcount(cron.minutes) == 1) {
    found.help("or keep a local time: put it in `start`, and use `${coord:days(1)}`");
  }
}

}  // namespace pwc::frontend::oozie::coordinator
