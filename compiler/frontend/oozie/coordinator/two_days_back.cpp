#include <algorithm>

#include <fmt/core.h>

#include "compiler/frontend/oozie/coordinator/lints.h"
#include "compiler/frontend/oozie/rules/rules.h"

namespace pwc::frontend::oozie::coordinator {

// It takes both clocks: a dataset stamped at local midnight is on the day before in UTC, and is
// not late for all that.
void check_two_days_back(const EventInContext& use, ApplicationReader& reader) {
  const Timetable& timetable = use.timetable;
  const auto yesterday =
      std::ranges::find(use.event.selections, std::optional<ir::Number>(-1), &Selection::newest);

  if (yesterday == use.event.selections.end() || use.writer_count > 0 ||
      approximate_seconds(use.instances.count, use.instances.unit) != time::seconds_per_day ||
      !timetable.is_daily_or_slower() || !use.event.pattern.fields.contains("DAY")) {
    return;
  }

  const time::Zone clock_zone = time::Zone::fixed(timetable.processing_zone.offset);
  const auto is_day_behind = [&](time::Instant time) {
    const time::Instant current = use.instances.at(use.instances.index_at(time));
    return clock_zone.day_at(current) < clock_zone.day_at(time) &&
           use.dataset.zone.day_at(current) < use.dataset.zone.day_at(time);
  };
  if (!is_day_behind(use.first_action) ||
      !std::ranges::all_of(timetable.samples(), is_day_behind)) {
    return;
  }

  const time::Instant instance = use.instances.at(use.instances.index_at(use.first_action) - 1);
  const std::string uri = reader.program.texts().render(use.event.pattern.text, {.item = instance});

  reader
      .report(diagnostics::rules::two_days_back, yesterday->newest_location,
              fmt::format("`current(-1)` of `{}` is two days back, not one", use.dataset.name))
      .note(fmt::format("the action of {} reads `{}`",
                        timetable.processing_zone.format(use.first_action), uri))
      .note(use.dataset.initial_instance.origin(),
            "instances have this time of day, so the day's own is still ahead when the action runs")
      .help("use `current(0)`, or give initial-instance a time of day no later than the action's")
      .fix("current(-1)", "current(0)");
}

}  // namespace pwc::frontend::oozie::coordinator
