// How a `<data-in>` names days. The data has one path a day, but a coordinator is free to declare
// it as a weekly or monthly dataset, or in another zone. Then `current(0)` is "last Sunday's", or
// `endOfMonths` starts at the month of the run's date and not that of its action.

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "compiler/backend/oozie/timetable.h"

namespace pwc::backend::oozie {

// What a path tells of its date.
enum class Grain : std::uint8_t { Day, Month, Year };

struct Selector {
  // What `from` and `to` are.
  enum class Form : std::uint8_t {
    Current,    // instances, counted from current(0)
    FromMonth,  // months counted from the action's; and an instance from current(0)
    FromDate,   // a day; and an instance from current(0)
    Dates       // days
  };

  // Those before the first are left out. That is how a job gets started that needs its own past.
  time::Recurrence instances;

  Form form = Form::Current;
  std::int64_t from = 0;
  std::int64_t to = 0;

  // The children of `<data-in>`.
  std::vector<Markup> elements(Clock clock) const;
};

// Runs that wait in the same way.
struct Share {
  time::DaySet days;

  // Nothing when they do not wait.
  std::optional<Selector> selector;
};

// The days that each of a job's runs needs, one stretch a run.
struct Needed {
  std::span<const plan::Moment> runs;
  std::span<const time::Instant> nominal_times;
  std::span<const time::DateRange> days;

  // No earlier day is ever there.
  time::Day first_day = 0;

  Grain grain = Grain::Day;
};

// Oozie takes no initial instance before 1970, in any zone.
constexpr time::Day earliest_day = 2;

// Divides the runs among selectors that give each of them just its days. Nothing when that takes
// more than `limit`.
std::optional<std::vector<Share>> share_out(const Needed& needed, Clock clock, std::size_t limit);

// A daily dataset, and the one `current` that is the run's own date on all of `days`. The actions
// are `delay` seconds on the wall clock after the start of their days.
std::optional<Selector> own_day(const time::DaySet& days, std::int64_t delay,
                                const time::Zone& zone, Clock clock);

// The expression for that date, as YYYY-MM-DD.
std::string date_expression(const Selector& own, Clock clock);

}  // namespace pwc::backend::oozie
