#include <fmt/core.h>

#include "compiler/frontend/oozie/coordinator/lints.h"
#include "compiler/frontend/oozie/coordinator/zones.h"
#include "compiler/frontend/oozie/rules/rules.h"

namespace pwc::frontend::oozie::coordinator {

void check_day_in_minutes(const Period& frequency, const EvaluatedText& zone_name,
                          const time::Zone& zone, const Timetable& timetable,
                          ApplicationReader& reader) {
  if (frequency.unit != time::Recurrence::Unit::Minute || !frequency.count ||
      *frequency.count % time::minutes_per_day != 0 || !timetable.first ||
      offsets_during(zone, *timetable.first, timetable.end).size() == 1) {
    return;
  }

  reader
      .report(diagnostics::rules::day_in_minutes, frequency.evaluated,
              fmt::format("a frequency of {} minutes slips against the clock when it changes in {}",
                          *frequency.count, zone_name.word()))
      .help(fmt::format("`${{coord:days({})}}` keeps the local time of day",
                        *frequency.count / time::minutes_per_day));
}

}  // namespace pwc::frontend::oozie::coordinator
