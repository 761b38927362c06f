#include "runtime/operations/job_history.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "runtime/operations/lookup.h"
#include "runtime/operations/pauses.h"
#include "runtime/scheduler/plan_catalog.h"

namespace pwc::operations {
namespace {

// A PBC job gets an id on any date, since an earlier plan may have had it run on other days.
std::set<std::string> planned_ids(const StoredJob& job, time::Day date) {
  const plan::Plan& plan = job.plan;
  std::set<std::string> ids;

  for (const plan::JobId id : job.templates) {
    const plan::Schedule& schedule = plan.schedules[plan.jobs[id].schedule];

    if (const auto* daily = std::get_if<plan::Daily>(&schedule)) {
      const time::WallTime target = date * time::seconds_per_day + daily->time_of_day;
      ids.insert(scheduler::id_of(plan, {id, {date, plan.zone.to_instant(target)}}));
      continue;
    }

    for (const plan::Moment& moment : plan::runs_on(schedule, {date, date}, plan.zone)) {
      ids.insert(scheduler::id_of(plan, {id, moment}));
    }
  }
  return ids;
}

// The record says how the run ended, from which it follows how its last attempt did.
store::AttemptRecord last_attempt_of(store::Store& store, const store::Progress& progress) {
  store::AttemptRecord attempt{.attempt = progress.attempt,
                               .state = progress.state,
                               .started = progress.started,
                               .finished = progress.finished,
                               .host = progress.host,
                               .note = progress.note};

  if (progress.retry_at || progress.state == store::State::Discarded) {
    attempt.state = store::State::Failed;
  } else if (progress.state == store::State::Running && !store.is_alive(progress.owner)) {
    attempt.state = store::State::Waiting;
    attempt.note = "its runtime died";
  }
  return attempt;
}

store::AuditRecord without_subjects(const store::AuditRecord& record) {
  return {record.time, record.actor, record.action, record.request};
}

// A run that has been deleted is known only to the plan.
void add_actions_on_runs(store::Store& store, const StoredJob& job,
                         const std::vector<store::Record>& runs, time::DateRange dates,
                         JobHistory& history) {
  std::map<time::Day, std::set<std::string>> known;
  for (const store::Record& run : runs) {
    known[run.date].insert(run.id);
  }

  store.audit_log().for_each(dates, [&](const store::AuditRecord& record) {
    for (const auto& [date, ids] : record.runs) {
      std::set<std::string> own = known[date];
      if (!job.run) {
        own.merge(planned_ids(job, date));
      }

      for (const std::string& id : ids) {
        if (own.contains(id)) {
          history.events.push_back({id, date, without_subjects(record)});
        }
      }
    }
  });
}

void add_pauses(store::Store& store, const std::vector<store::Record>& runs, bool is_whole,
                JobHistory& history) {
  store::Time first = store::Time::max();
  store::Time last = store::Time::min();
  for (const store::Record& run : runs) {
    const bool is_over = run.progress.state == store::State::Succeeded && run.progress.finished;
    first = std::min(first, run.progress.entered.value_or(first));
    last = std::max(last, is_over ? *run.progress.finished : store::Time::max());
  }
  for (const HistoryEvent& event : history.events) {
    first = std::min(first, event.time().value_or(first));
  }

  store.audit_log().for_each_about_names([&](const store::AuditRecord& record) {
    const bool is_of_job =
        is_about_pause(record) && std::ranges::count(record.names, history.job) > 0;
    if (is_of_job && (is_whole || (first <= record.time && record.time <= last))) {
      history.events.push_back({"", std::nullopt, without_subjects(record)});
    }
  });
}

}  // namespace

std::optional<store::Time> HistoryEvent::time() const {
  const auto* attempt = std::get_if<store::AttemptRecord>(&what);
  return attempt != nullptr ? attempt->started : std::get<store::AuditRecord>(what).time;
}

// The keys of all PBC runs are at midnight, so a coordinator's are sought there only by name.
std::vector<store::Record> runs_of(store::Store& store, const StoredJob& job,
                                   time::DateRange dates) {
  std::vector<store::Record> runs;
  std::vector<store::RunKey> keys;

  // An action's date is in the project's zone, and so may be a day off that of its key.
  std::set<time::Day> days;
  for (const time::Day date : dates_in_use(store, dates)) {
    days.insert({date - 1, date, date + 1});
  }

  for (const time::Day day : days) {
    const time::Instant midnight = day * time::seconds_per_day;

    if (job.is_coordinator()) {
      keys.push_back({midnight, job.record.name});
      std::ranges::move(
          store.find_between(job.record.name, midnight + 1, midnight + time::seconds_per_day - 1),
          std::back_inserter(runs));
    } else {
      for (const std::string& id : planned_ids(job, day)) {
        keys.push_back({midnight, id});
      }
    }
  }

  for (std::optional<store::Record>& run : store.find_all(keys)) {
    if (run) {
      runs.push_back(std::move(*run));
    }
  }
  std::erase_if(runs, [&](const store::Record& run) {
    return run.job != job.record.name || !dates.contains(run.date);
  });
  std::ranges::sort(runs, {}, [](const store::Record& run) {
    return std::tuple(run.date, run.key.slot, run.row);
  });
  return runs;
}

std::vector<store::AttemptRecord> attempts_of(store::Store& store, const store::Record& run) {
  if (run.progress.attempt == 0) {
    return {};
  }

  std::vector<store::AttemptRecord> attempts = store.attempt_log().of(run.row);
  if (run.progress.started &&
      (attempts.empty() || attempts.back().attempt < run.progress.attempt)) {
    attempts.push_back(last_attempt_of(store, run.progress));
  }
  return attempts;
}

JobHistory history_of(store::Store& store, const StoredJob& job,
                      const std::vector<store::Record>& runs, time::DateRange dates,
                      bool has_all_pauses) {
  JobHistory history{job.record.name, job.plan.zone};
  add_actions_on_runs(store, job, runs, dates, history);

  for (const store::Record& run : runs) {
    for (store::AttemptRecord& attempt : attempts_of(store, run)) {
      history.events.push_back({run.id, run.date, std::move(attempt)});
    }
  }
  add_pauses(store, runs, has_all_pauses, history);

  std::ranges::stable_sort(history.events, {}, &HistoryEvent::time);
  return history;
}

JobHistory job_history(const Context& context, const RunName& name) {
  const auto store = open_existing_store(context, store::Purpose::Read);
  const store::Transaction reading(*store, store::Store::Access::Read);

  const StoredJob job = find_job(*store, name);
  const time::DateRange dates =
      job.run ? time::DateRange{job.run->date, job.run->date} : name.dates;
  const std::vector<store::Record> runs =
      job.run ? std::vector{*job.run} : runs_of(*store, job, dates);

  return history_of(*store, job, runs, dates, dates == store::all_dates);
}

}  // namespace pwc::operations
