// An instance range is how a `<data-in>` names days. The data has one path a day, but a coordinator
// is free to declare it as a weekly or monthly dataset, or in another zone. Then `current(0)` is
// "last Sunday's", or `endOfMonths` starts at the month of the run's date and not that of its
// action.

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "compiler/backend/oozie/time_format.h"
#include "compiler/lower/awaited_days.h"

namespace pwc::backend::oozie {

using lower::DateUnit;

struct InstanceRange {
  // The form says what `from` and `to` are.
  enum class Form : std::uint8_t {
    Current,    // instances, counted from current(0)
    FromMonth,  // months counted from the action's; and an instance from current(0)
    FromDate,   // a day; and an instance from current(0)
    Dates       // days
  };

  // Instances before the first are left out. That is how a job that needs its own past gets
  // started.
  time::Recurrence instances;

  Form form = Form::Current;
  std::int64_t from = 0;
  std::int64_t to = 0;

  // The elements are the children of `<data-in>`.
  std::vector<Markup> elements(ServerClock clock) const;
};

// The runs of a group wait in the same way.
struct RunGroup {
  time::DaySet days;

  // Runs that do not wait have no range.
  std::optional<InstanceRange> range;
};

// Each of a job's runs needs one stretch of days.
struct NeededDays {
  std::span<const plan::Moment> runs;
  std::span<const time::Instant> nominal_times;
  std::span<const time::DateRange> days;

  // No earlier day is ever there.
  time::Day first_day = 0;

  DateUnit date_unit = DateUnit::Day;
};

// Oozie takes no initial instance before 1970, in any zone.
constexpr time::Day earliest_day = 2;

// This divides the runs among ranges that give each of them just its days. It gives nothing when
// that takes more than `limit`.
std::optional<std::vector<RunGroup>> group_runs(const NeededDays& needed, ServerClock clock,
                                                std::size_t limit);

// The range has a daily dataset, and the one `current` that is the run's own date on all of `days`.
// The actions are `delay` seconds on the wall clock after the start of their days.
std::optional<InstanceRange> own_day(const time::DaySet& days, std::int64_t delay,
                                     const time::Zone& zone, ServerClock clock);

// The expression gives the date of an `own_day` range, as YYYY-MM-DD.
std::string date_expression(const InstanceRange& own, ServerClock clock);

}  // namespace pwc::backend::oozie
