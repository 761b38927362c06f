#include "runtime/operations/current_dates.h"

#include <algorithm>

#include "runtime/scheduler/tick_range.h"

namespace pwc::operations {

time::DateRange open_dates_of(StatusReader& reader) {
  std::optional<time::DateRange> all;

  for (const store::ProjectRecord& project : reader.catalog().job_table().projects()) {
    const time::DateRange own =
        scheduler::open_dates(*reader.catalog().shared_plan(project.plan), reader.now());
    all =
        all ? time::DateRange{std::min(all->first, own.first), std::max(all->last, own.last)} : own;
  }

  const time::Day today = time::Zone().day_at(store::to_instant(reader.now()));
  return all.value_or(time::DateRange{today, today});
}

std::map<time::Day, scheduler::Tally> tally_current_dates(store::Store& store,
                                                          time::DateRange open_dates) {
  const std::optional<time::Day> next = store.next_date(open_dates.first);
  const std::optional<time::Day> first = next ? next : store.last_date();

  std::map<time::Day, scheduler::Tally> tallies;
  if (first) {
    store.for_each_state({*first, open_dates.contains(*first) ? open_dates.last : *first},
                         [&](const store::RunState& run) { ++tallies[run.date][run.state]; });
  }
  return tallies;
}

}  // namespace pwc::operations
