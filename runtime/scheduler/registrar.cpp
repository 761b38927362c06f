#include "runtime/scheduler/registrar.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include <fmt/core.h>

#include "runtime/scheduler/backfill.h"
#include "runtime/scheduler/downstream.h"
#include "runtime/scheduler/history.h"
#include "runtime/scheduler/redefinition.h"
#include "runtime/scheduler/refusal.h"
#include "runtime/scheduler/tick_clock.h"
#include "runtime/scheduler/timing.h"

namespace pwc::scheduler {
namespace {

// An attempt that is under way is left to end, so that no second copy starts beside it.
Progress reset(const Progress& known, store::Entry entry, State state, std::string note) {
  if (known.state == State::Running) {
    Progress progress = known;
    progress.next_state = state;
    progress.entered = entry.time;
    progress.gives_way = entry.gives_way;

    // The note of a stop says who asked for it.
    if (!progress.is_stopping) {
      progress.note = "registered again, so this attempt's result will be dropped";
    }
    return progress;
  }

  Progress progress = store::restarted(known, entry);
  progress.state = state;
  progress.note = std::move(note);
  return progress;
}

Progress progress_on(const RegistrationOptions& options, store::Entry entry, const Record& planned,
                     const std::optional<Record>& known) {
  Progress progress = planned.progress;
  if (options.state) {
    progress = {.state = *options.state, .is_requested = planned.progress.state != State::Waiting};
  }

  if (known && options.known == RegistrationOptions::Known::Reset) {
    progress = reset(known->progress, entry, progress.state, progress.note);
  } else if (known) {
    progress = known->progress;
  }

  if (options.state && (!known || options.known == RegistrationOptions::Known::Reset)) {
    progress.is_marked = progress.state > State::Running;
  }

  if (options.priority || options.known != RegistrationOptions::Known::Keep) {
    progress.priority = options.priority;
  }
  return progress;
}

// A backfill may have entered a run ahead of time that is one of today's now.
Record entered(Record record, const std::optional<Record>& known, store::Entry entry) {
  Progress& progress = record.progress;
  record.row = known ? known->row : RowId::None;

  if (!known) {
    progress.entered = entry.time;
    progress.gives_way = entry.gives_way;
  } else if (progress.state == State::Waiting && !entry.gives_way) {
    progress.gives_way = false;
  }
  return record;
}

// A date is never divided, since its runs may depend on each other in any order.
std::span<const plan::Run> take_dates(std::span<const plan::Run>& runs, std::size_t wanted) {
  std::size_t count = std::min(runs.size(), wanted);
  while (count < runs.size() && runs[count].moment.day == runs[count - 1].moment.day) {
    ++count;
  }
  return std::exchange(runs, runs.subspan(count)).first(count);
}

}  // namespace

std::vector<plan::Run> list_runs(const plan::Plan& plan, time::DateRange dates,
                                 const std::function<bool(const plan::Run&)>& is_wanted) {
  constexpr time::Day days_at_once = 8;
  std::vector<plan::Run> runs;

  for (time::Day first = dates.first; first <= dates.last; first += days_at_once) {
    const time::DateRange part{first, std::min(dates.last, first + days_at_once - 1)};
    for (const plan::Run& run : plan::runs_on(plan, part)) {
      if (!is_wanted || is_wanted(run)) {
        runs.push_back(run);
      }
    }

    if (runs.size() > max_runs_at_once) {
      throw Refusal(
          Refusal::Kind::TooManyRuns,
          fmt::format("the dates from {} to {} have more than {} runs; take fewer dates at a time",
                      time::format_date(dates.first), time::format_date(dates.last),
                      max_runs_at_once));
    }
  }
  return runs;
}

store::Entry entry_of(const plan::Plan& plan, const ChosenRuns& choice, Time now) {
  if (choice.runs.empty()) {
    return {now};
  }
  return entry_by_hand(plan, {choice.runs.front().moment.day, choice.runs.back().moment.day}, now);
}

void require_known(const Record& planned, const std::optional<Record>& known) {
  if (!known) {
    throw Refusal(
        Refusal::Kind::RunNotRegistered,
        planned.id + " is not registered, so it has no state to keep; nothing was changed");
  }
}

// Jobs of different names can give one id, as `load_{date}` and `load_2027-01-05` do.
void require_own(const JobTable& job_table, const Record& planned, const Record& known) {
  const JobRecord* owner = known.job == planned.job ? nullptr : job_table.job(known.job);
  if (owner == nullptr || owner->has_left() ||
      owner->project == job_table.job(planned.job)->project) {
    return;
  }

  throw Refusal(Refusal::Kind::RunOfOtherProject,
                fmt::format("the run {} belongs to {}", known.id,
                            describe_project(job_table.project(owner->project))),
                {planned.job, known.job});
}

Record registered(Record planned, const std::optional<Record>& known,
                  const RegistrationOptions& options, store::Entry entry) {
  planned.progress = progress_on(options, entry, planned, known);
  return entered(std::move(planned), known, entry);
}

Record set_back_downstream(Record known, store::Entry entry) {
  known.progress = reset(known.progress, entry, State::Waiting, "");
  return known;
}

Registration Registrar::enter(const ChosenRuns& choice, const RegistrationOptions& options,
                              Time now) {
  entry_ = entry_of(version_.plan, choice, now);
  audit_ = options.audit;
  if (options.known == RegistrationOptions::Known::Require) {
    const store::Transaction reading(store_, store::Store::Access::Read);
    for_each(choice.runs, require_known);
  }

  const auto amend = [&](const Record& planned, const std::optional<Record>& known) {
    Progress progress = progress_on(options, entry_, planned, known);
    if (audit_ && (known ? progress != known->progress : options.state.has_value())) {
      audit_->add(planned);
    }
    return progress;
  };
  enter_in_turns(choice, DeployedBy::Register, amend, [&] {
    if (options.restarts_downstream) {
      restart_downstream(choice.runs);
    }
  });
  return finish();
}

Registration Registrar::enter_or_restart(const ChosenRuns& choice, Time now) {
  entry_ = entry_of(version_.plan, choice, now);
  std::vector<Record> failed;
  bool is_under_way = false;

  const auto take_stock = [&](const Record& /*planned*/, const std::optional<Record>& known) {
    is_under_way = is_under_way || (known && known->progress.state == State::Running);
    if (known && store::is_failure(known->progress.state)) {
      failed.push_back(*known);
    }
    return std::nullopt;
  };

  enter_in_turns(choice, DeployedBy::Run, take_stock, [&] {
    for (const Record& record : is_under_way ? std::span<Record>() : failed) {
      store_.update(record.row, record.progress, store::restarted(record.progress, entry_));
    }
  });
  return finish();
}

void Registrar::enter_in_turns(const ChosenRuns& choice, DeployedBy deployed_by, const Amend& amend,
                               const std::function<void()>& conclude) {
  std::optional<store::Transaction> transaction(store_);
  job_table_.refresh(store_);

  Deployment deployment(version_, store_.keep_plan(version_.file), deployed_by, choice.jobs,
                        job_table_, &store_);
  deployment.begin({choice.first_date});
  save(deployment);

  std::span<const plan::Run> runs = choice.runs;
  put(take_dates(runs, runs_a_turn_), amend);
  while (!runs.empty()) {
    end_turn(*transaction);
    store_.give_way();
    transaction.emplace(store_);
    put(take_dates(runs, runs_a_turn_), amend);
  }

  conclude();
  end_turn(*transaction);
}

void Registrar::end_turn(store::Transaction& transaction) {
  if (audit_) {
    store_.audit_log().add(*audit_);
    audit_->runs.clear();
  }
  transaction.commit();
}

// A long way is caught up in several turns, and the next tick goes on from the last of them.
Registration Registrar::enter_due(const TickOptions& options) {
  for (bool is_first = true; !register_batch(options, is_first); is_first = false) {
    store_.give_way();
  }
  return finish();
}

// The result says whether the tick has caught up.
bool Registrar::register_batch(const TickOptions& options, bool is_first) {
  store::Transaction transaction(store_);
  job_table_.refresh(store_);

  const auto project =
      std::ranges::find(job_table_.projects(), options.continues, &ProjectRecord::id);
  const bool is_superseded =
      project != job_table_.projects().end() && !version_.is_plan_of(*project, store_);

  bool is_caught_up = false;
  if (is_superseded) {
    const plan::Plan plan = stored_plan(store_, project->plan);
    const std::string file = store_.plan_file(project->plan).value_or("");
    const PlanVersion deployed{plan, file, project->source};

    Registrar other(deployed, store_, runs_a_turn_);
    other.entry_ = entry_;
    other.job_table_ = std::move(job_table_);
    is_caught_up = other.enter_some_due(options, is_first);
    entry_ = other.entry_;
    registration_ = std::move(other.registration_);
    job_table_ = std::move(other.job_table_);
  } else {
    is_caught_up = enter_some_due(options, is_first);
  }

  transaction.commit();
  return is_caught_up;
}

bool Registrar::enter_some_due(const TickOptions& options, bool is_first) {
  constexpr time::Day usual_backlog = 2;
  const std::optional<JobNames> all_jobs;

  Deployment deployment(version_, store_.keep_plan(version_.file), DeployedBy::Tick, all_jobs,
                        job_table_, &store_);
  if (is_first) {
    check_clock(deployment.project(), options);
  }

  // Too many runs are refused before any is entered.
  TickRange range(version_.plan, deployment, job_table_, options.now, options.since);
  if (is_first) {
    entry_ = entry_by_tick(range.backlog(), options.now);
  }
  if (is_first && range.backlog().size() > usual_backlog) {
    list_runs(version_.plan, range.backlog());
  }
  if (range.backlog().first > range.backlog().last + 1) {
    registration_.notices.push_back({.kind = Notice::Kind::NotBegun, .dates = range.backlog()});
  }

  History history(&store_);
  const std::vector<plan::Run> due = range.take_due_runs(history, runs_a_turn_);
  save(deployment);
  put(due);
  return range.is_caught_up();
}

void Registrar::check_clock(store::ProjectId id, const TickOptions& options) {
  const ProjectRecord project = job_table_.project(id);
  if (!project.tick) {
    return;
  }

  if (!options.trusts_clock) {
    require_plausible_clock(version_.plan, *project.tick, options.now);
  }

  if (is_clock_behind(version_.plan, *project.tick, options.now)) {
    registration_.notices.push_back(rewind(version_.plan, id, job_table_, options.now, store_));
  } else if (std::optional<Notice> notice =
                 notice_of_pause(version_.plan, *project.tick, options.now)) {
    registration_.notices.push_back(std::move(*notice));
  }
}

void Registrar::save(const Deployment& deployment) {
  std::ranges::move(redefine_runs(version_.plan, deployment, job_table_, store_),
                    std::back_inserter(registration_.notices));
  job_table_.save(store_);
  deployment.move_records(store_);

  registration_.project = deployment.project();
  std::ranges::move(deployment.notices(), std::back_inserter(registration_.notices));
}

Registration Registrar::finish() {
  registration_.job_table = std::move(job_table_);
  return std::move(registration_);
}

// The store is asked about many runs at once.
void Registrar::for_each(std::span<const plan::Run> runs, const Visit& visit) {
  constexpr std::size_t runs_at_once = 1024;

  while (!runs.empty()) {
    std::vector<Record> records;
    std::vector<store::RunKey> keys;
    for (const plan::Run& run : runs.first(std::min(runs.size(), runs_at_once))) {
      keys.push_back(records.emplace_back(catalog_.record(run)).key);
    }
    runs = runs.subspan(records.size());

    auto planned = records.begin();
    for (const std::optional<Record>& known : store_.find_all(keys)) {
      visit(std::move(*planned++), known);
    }
  }
}

// Only what is new or has changed is written.
void Registrar::put(std::span<const plan::Run> runs, const Amend& amend) {
  constexpr std::size_t records_at_once = 1024;

  History history(&store_);
  std::vector<Record> changed;

  for_each(runs, [&](Record record, const std::optional<Record>& known) {
    if (known) {
      require_own(job_table_, record, *known);
      ++registration_.known;
    } else {
      ++registration_.added;
      registration_.pruned += history.is_pruned(record.key, record.date) ? 1 : 0;
    }

    const Progress& usual = known ? known->progress : record.progress;
    record.progress = (amend ? amend(record, known) : std::nullopt).value_or(usual);
    record = entered(std::move(record), known, entry_);

    if (record != known) {
      changed.push_back(std::move(record));
    }
    if (changed.size() == records_at_once) {
      store_.put(std::exchange(changed, {}));
    }
  });
  store_.put(changed);
}

// What depends on them may have been registered from other plans.
void Registrar::restart_downstream(std::span<const plan::Run> runs) {
  PlanCatalog whole(store_);

  std::vector<plan::Run> roots;
  for (const plan::Run& run : runs) {
    if (const std::optional<plan::Run> root = whole.run_of(catalog_.record(run))) {
      roots.push_back(*root);
    }
  }

  std::vector<Record> records = downstream_of(roots, whole, store_);
  const store::Entry entry = entry_by_hand(whole, records, entry_.time);
  for (Record& record : records) {
    record = set_back_downstream(std::move(record), entry);
    if (audit_) {
      audit_->add(record);
    }
  }
  store_.put(records);
  registration_.restarted_downstream = records.size();
}

Time next_due_time(const plan::Plan& plan, Time now) {
  const time::DateRange dates = open_dates(plan, now);
  Time next = store::to_time(plan.zone.to_instant((dates.last + 1) * time::seconds_per_day));

  for (const plan::Run& run : list_runs(plan, dates)) {
    if (const Time due = due_time(plan, run); due > now) {
      next = std::min(next, due);
    }
  }

  // A run whose date is over is entered though it is not due.
  const time::WallTime next_lag_date = (dates.first + 1) * time::seconds_per_day + plan.lag;
  const Time lag_over = store::to_time(plan.zone.to_instant(next_lag_date));
  return std::max(lag_over > now ? std::min(next, lag_over) : next, now + Duration(1));
}

}  // namespace pwc::scheduler
