#include "runtime/scheduler/registrar.h"

#include <algorithm>
#include <stdexcept>
#include <tuple>

#include <fmt/core.h>

#include "runtime/scheduler/timing.h"

namespace pwc::scheduler {
namespace {

store::TickPosition resume_position(std::optional<store::TickPosition> recorded,
                                    std::optional<plan::Day> since, plan::Day lag_date,
                                    plan::Day today) {
  if (!recorded || (since && *since != recorded->since)) {
    const plan::Day first = since.value_or(lag_date);
    return {first, first};
  }

  // The clock was once wrong, or is now.
  if (recorded->next > today) {
    recorded->next = std::max(recorded->since, lag_date);
  }
  return *recorded;
}

}  // namespace

std::vector<plan::Run> list_runs(const plan::Plan& plan, plan::DateRange dates) {
  constexpr plan::Day days_at_once = 8;
  std::vector<plan::Run> runs;

  for (plan::Day first = dates.first; first <= dates.last; first += days_at_once) {
    const plan::DateRange part{first, std::min(dates.last, first + days_at_once - 1)};
    const std::vector<plan::Run> more = plan::runs_on(plan, part);
    runs.insert(runs.end(), more.begin(), more.end());

    if (runs.size() > max_runs_at_once) {
      throw std::length_error(fmt::format(
          "the dates from {} to {} have more than {} runs; take fewer dates at a time",
          plan::format_date(dates.first), plan::format_date(dates.last), max_runs_at_once));
    }
  }
  return runs;
}

store::PlanId Registrar::keep_plan() {
  return store_.keep_plan(plan_file_, catalog_.job_names());
}

std::optional<Record> Registrar::enter(const plan::Run& run) {
  Record planned = catalog_.record(run);
  std::optional<Record> known = store_.find(planned.key);

  if (!known) {
    store_.add(planned);
  } else if (std::tie(known->id, known->job, known->date) !=
             std::tie(planned.id, planned.job, planned.date)) {
    planned.row = known->row;
    store_.rename(planned);
  }
  return known;
}

std::size_t Registrar::enter(std::span<const plan::Run> runs, plan::Day first_date) {
  store::Transaction transaction(store_);
  store_.set_first_date(keep_plan(), first_date);

  std::size_t added = 0;
  for (const plan::Run& run : runs) {
    added += enter(run) ? 0 : 1;
  }

  transaction.commit();
  return added;
}

void Registrar::enter_or_restart(std::span<const plan::Run> runs, plan::Day first_date) {
  store::Transaction transaction(store_);
  store_.set_first_date(keep_plan(), first_date);

  std::vector<Record> failed;
  bool is_under_way = false;
  for (const plan::Run& run : runs) {
    if (std::optional<Record> known = enter(run)) {
      is_under_way = is_under_way || known->progress.state == State::Running;
      if (store::is_failure(known->progress.state)) {
        failed.push_back(std::move(*known));
      }
    }
  }

  if (!is_under_way) {
    for (const Record& record : failed) {
      store_.update(record.row, record.progress, store::restarted(record.progress));
    }
  }
  transaction.commit();
}

std::vector<plan::Run> Registrar::enter_due(Time now, std::optional<plan::Day> since) {
  const plan::Plan& plan = catalog_.plan();
  const plan::WallTime wall = plan.zone.to_wall(store::to_instant(now));
  const plan::Day today = plan::floor_divide(wall, plan::seconds_per_day);
  const plan::Day lag_date =
      std::min(today, plan::floor_divide(wall - plan.lag, plan::seconds_per_day));

  store::Transaction transaction(store_);
  const store::PlanId kept = keep_plan();
  store::TickPosition position =
      resume_position(store_.tick_position(kept), since, lag_date, today);
  const plan::Day first = std::max(position.next, store_.pruned_before().value_or(position.next));
  store_.set_first_date(kept, first);

  // A run of a date long over waits in the store for its start time, so the position can move on.
  position.next = std::max(first, today);
  for (const plan::Run& run : list_runs(plan, {first, today})) {
    if (run.moment.day < lag_date || due_time(plan, run) <= now) {
      enter(run);
    } else {
      position.next = std::min(position.next, run.moment.day);
    }
  }

  store_.set_tick_position(kept, position);
  std::vector<plan::Run> runs = unfinished_runs();
  transaction.commit();
  return runs;
}

std::vector<plan::Run> Registrar::unfinished_runs() {
  std::vector<plan::Run> runs;

  for (const std::vector<Record>& records : {store_.running(), store_.waiting()}) {
    for (const Record& record : records) {
      if (const std::optional<plan::Run> run = catalog_.run_of(record)) {
        runs.push_back(*run);
      }
    }
  }

  // A new plan may have renumbered them.
  for (const plan::Run& run : runs) {
    if (catalog_.action(run) != nullptr) {
      enter(run);
    }
  }
  return runs;
}

}  // namespace pwc::scheduler
