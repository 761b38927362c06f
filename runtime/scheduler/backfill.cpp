#include "runtime/scheduler/backfill.h"

#include <algorithm>

#include "runtime/scheduler/tick_range.h"
#include "runtime/scheduler/timing.h"

namespace pwc::scheduler {
namespace {

// A run counts as one of today's for this long after it is due.
constexpr Duration time_as_todays = std::chrono::days(1);

}  // namespace

bool is_backfill(const plan::Plan& plan, const plan::Run& run, const Progress& progress) {
  return progress.entered && *progress.entered > due_time(plan, run) + time_as_todays;
}

store::Entry entry_by_hand(const plan::Plan& plan, time::DateRange dates, Time now) {
  // A script that registers each day's runs may be a day behind the project's lag.
  constexpr time::Day slack = 1;
  constexpr time::Day most_current_dates = 3;

  const bool is_old = dates.first < open_dates(plan, now).first - slack;
  return {now, is_old || dates.size() > most_current_dates};
}

store::Entry entry_by_hand(PlanCatalog& catalog, std::span<const Record> records, Time now) {
  if (records.empty()) {
    return {now};
  }

  const auto [first, last] = std::ranges::minmax_element(records, {}, &Record::date);
  const std::optional<plan::Run> run = catalog.run_of(*first);
  return run ? entry_by_hand(catalog.plan(*run), {first->date, last->date}, now)
             : store::Entry{now, true};
}

store::Entry entry_by_tick(time::DateRange backlog, Time now) {
  constexpr time::Day longest_outage = 7;
  return {now, backlog.first < backlog.last - longest_outage};
}

// A run that was registered ahead of time is one of today's when its day comes.
bool gives_way(const plan::Plan& plan, const plan::Run& run, const Progress& progress, Time now) {
  if (!progress.gives_way) {
    return false;
  }

  const Time due = due_time(plan, run);
  return progress.entered >= due || now < due || now > due + time_as_todays;
}

}  // namespace pwc::scheduler
