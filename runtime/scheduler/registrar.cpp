#include "runtime/scheduler/registrar.h"

#include <algorithm>
#include <stdexcept>

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include "runtime/scheduler/downstream.h"
#include "runtime/scheduler/timing.h"

namespace pwc::scheduler {
namespace {

// An attempt that is under way is left to end, so that no second copy starts beside it.
Progress reset(const Progress& known, State state, std::string note) {
  if (known.state == State::Running) {
    Progress progress = known;
    progress.next_state = state;
    progress.note = "registered again, so this attempt's result will be dropped";
    return progress;
  }

  Progress progress = store::restarted(known);
  progress.state = state;
  progress.note = std::move(note);
  return progress;
}

Progress progress_on(const Terms& terms, const Record& planned,
                     const std::optional<Record>& known) {
  if (!known && terms.known == Terms::Known::Require) {
    throw std::runtime_error(planned.id +
                             " is not registered, so it has no state to keep; nothing was changed");
  }

  Progress progress = terms.state ? Progress{.state = *terms.state} : planned.progress;
  if (known && terms.known == Terms::Known::Reset) {
    progress = reset(known->progress, progress.state, progress.note);
  } else if (known) {
    progress = known->progress;
  }

  if (terms.priority || terms.known != Terms::Known::Keep) {
    progress.priority = terms.priority;
  }
  return progress;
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

// Writes only what is new or has changed.
void Registrar::put(std::span<const plan::Run> runs, const Amend& amend) {
  constexpr std::size_t runs_at_once = 1024;

  while (!runs.empty()) {
    std::vector<Record> records;
    std::vector<store::RunKey> keys;
    for (const plan::Run& run : runs.first(std::min(runs.size(), runs_at_once))) {
      keys.push_back(records.emplace_back(catalog_.record(run)).key);
    }
    runs = runs.subspan(records.size());

    std::vector<Record> changed;
    auto planned = records.begin();
    for (const std::optional<Record>& known : store_.find_all(keys)) {
      Record record = std::move(*planned++);
      const Progress& usual = known ? known->progress : record.progress;

      record.progress = (amend ? amend(record, known) : std::nullopt).value_or(usual);
      record.row = known ? known->row : RowId::None;
      if (record != known) {
        changed.push_back(std::move(record));
      }
    }
    store_.put(changed);
  }
}

Registration Registrar::enter(std::span<const plan::Run> runs, plan::Day first_date,
                              const Terms& terms) {
  store::Transaction transaction(store_);
  store_.set_first_date(store_.keep_plan(plan_file_, jobs_to_define(runs, terms)), first_date);

  Registration registration;
  put(runs, [&](const Record& planned, const std::optional<Record>& known) {
    registration.added += known ? 0 : 1;
    return progress_on(terms, planned, known);
  });

  if (terms.restarts_downstream) {
    registration.restarted_downstream = restart_downstream(runs);
  }
  transaction.commit();
  return registration;
}

std::vector<std::string_view> Registrar::jobs_to_define(std::span<const plan::Run> runs,
                                                        const Terms& terms) {
  std::vector<std::string_view> names = job_names(plan_);
  if (!terms.is_partial) {
    return names;
  }

  absl::flat_hash_set<std::string> untouched;
  for (store::JobRecord& job : store_.jobs()) {
    untouched.insert(std::move(job.name));
  }
  for (const plan::Run& run : runs) {
    untouched.erase(catalog_.job_name(run));
  }

  std::erase_if(names,
                [&](std::string_view name) { return untouched.contains(std::string(name)); });
  return names;
}

// What depends on them may have been registered from other plans.
std::size_t Registrar::restart_downstream(std::span<const plan::Run> runs) {
  Catalog whole(store_);

  std::vector<plan::Run> roots;
  for (const plan::Run& run : runs) {
    if (const std::optional<plan::Run> root = whole.run_of(catalog_.record(run))) {
      roots.push_back(*root);
    }
  }

  std::vector<Record> records = downstream_of(roots, whole, store_);
  for (Record& record : records) {
    record.progress = reset(record.progress, State::Waiting, "");
  }
  store_.put(records);
  return records.size();
}

void Registrar::enter_or_restart(std::span<const plan::Run> runs, plan::Day first_date) {
  store::Transaction transaction(store_);
  store_.set_first_date(store_.keep_plan(plan_file_, job_names(plan_)), first_date);

  std::vector<Record> failed;
  bool is_under_way = false;
  put(runs, [&](const Record& /*planned*/, const std::optional<Record>& known) {
    is_under_way = is_under_way || (known && known->progress.state == State::Running);
    if (known && store::is_failure(known->progress.state)) {
      failed.push_back(*known);
    }
    return std::nullopt;
  });

  if (!is_under_way) {
    for (const Record& record : failed) {
      store_.update(record.row, record.progress, store::restarted(record.progress));
    }
  }
  transaction.commit();
}

std::vector<plan::Run> Registrar::enter_due(Time now, const std::optional<Since>& since) {
  const plan::Day lag_date = open_dates(plan_, now).first;

  store::Transaction transaction(store_);
  const store::PlanId kept = store_.keep_plan(plan_file_, job_names(plan_));
  TickRange range(plan_, store_, kept, now, since);
  store_.set_first_date(kept, range.dates().first);

  // A run of a date long over waits in the store for its start time, so the position can move on.
  plan::Day next = std::max(range.dates().first, range.dates().last);
  std::vector<plan::Run> due;

  for (const plan::Run& run : list_runs(plan_, range.dates())) {
    if (!range.contains(run)) {
      continue;
    }

    if (run.moment.day < lag_date || due_time(plan_, run) <= now) {
      due.push_back(run);
    } else {
      next = std::min(next, run.moment.day);
    }
  }

  put(due);
  range.finish(next);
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
  std::vector<plan::Run> actions = runs;
  std::erase_if(actions, [&](const plan::Run& run) { return catalog_.action(run) == nullptr; });
  put(actions);
  return runs;
}

Time next_due_time(const plan::Plan& plan, Time now) {
  const plan::DateRange dates = open_dates(plan, now);
  Time next = store::to_time(plan.zone.to_instant((dates.last + 1) * plan::seconds_per_day));

  for (const plan::Run& run : list_runs(plan, dates)) {
    if (const Time due = due_time(plan, run); due > now) {
      next = std::min(next, due);
    }
  }

  // A run whose date is over is entered though it is not due.
  const plan::WallTime next_lag_date = (dates.first + 1) * plan::seconds_per_day + plan.lag;
  const Time lag_over = store::to_time(plan.zone.to_instant(next_lag_date));
  return std::max(lag_over > now ? std::min(next, lag_over) : next, now + Duration(1));
}

}  // namespace pwc::scheduler
