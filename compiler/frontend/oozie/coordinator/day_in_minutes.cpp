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

  // A property cannot hold a call, so the attribute itself has to change.
  const source::Location attribute = frequency.evaluated.location;
  const std::string in_days =
      fmt::format("${{coord:days({})}}", *frequency.count / time::minutes_per_day);

  reader
      .report(diagnostics::rules::day_in_minutes, frequency.evaluated,
              fmt::format("a frequency of {} minutes slips against the clock when it changes in {}",
                          *frequency.count, zone_name.word()))
      .help(
          fmt::format("`{}` as the coordinator's `frequency` keeps the local time of day", in_days))
      .fix({attribute, std::string(reader.loader().context.files.text(attribute)), in_days});
}

}  // namespace pwc::frontend::oozie::coordinator
