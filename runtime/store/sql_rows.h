// Records lie in the rows of either database in the same way.

#pragma once

#include <optional>
#include <tuple>

#include "runtime/store/store.h"

// The columns are in the order of `values_of`.
#define PWC_PROGRESS_COLUMNS                                                                    \
  "state, is_requested, attempt, failures, owner, created, retry_at, started, finished, note, " \
  "command, first_attempt, host, folder, priority, next_state, is_from_tick, entered, "         \
  "is_stopping, gives_way, arrived, is_marked, noted"

#define PWC_PROJECT_COLUMNS                                                            \
  "project, name, plan, host, path, former_plan_hash, turns, first_date, first_time, " \
  "since_date, since_time, next_date, last_tick"

#define PWC_JOB_COLUMNS \
  "name, project, plan, part, first_date, first_time, is_ticked, joined, last_date, is_paused"

// A subquery reads a column of a run's job, since a join could make a database start from the jobs.
#define PWC_OF_JOB(column) \
  "(SELECT pwc_jobs." column " FROM pwc_jobs WHERE pwc_jobs.job = pwc_runs.job)"

// `RowReader::record` expects these columns.
#define PWC_SELECT_RUNS                                      \
  "SELECT run, slot, name, coalesce(id, name), " PWC_OF_JOB( \
      "name") ", date, " PWC_PROGRESS_COLUMNS " FROM pwc_runs "

// `prune` removes these runs of a date and a project.
#define PWC_FROM_PRUNABLE_RUNS \
  "FROM pwc_runs WHERE date = ? AND " PWC_OF_JOB("project") " = ?" \
  " AND (state = 2 OR state <> 1 AND " PWC_OF_JOB("last_date") " IS NOT NULL)"

#define PWC_STEP_COLUMNS \
  "path, state, attempt, failures, started, finished, code, note, command, data"

namespace pwc::store {

inline auto values_of(const Progress& progress) {
  return std::tie(progress.state, progress.is_requested, progress.attempt, progress.failures,
                  progress.owner, progress.created, progress.retry_at, progress.started,
                  progress.finished, progress.note, progress.command, progress.first_attempt,
                  progress.host, progress.folder, progress.priority, progress.next_state,
                  progress.is_from_tick, progress.entered, progress.is_stopping, progress.gives_way,
                  progress.arrived, progress.is_marked, progress.noted);
}

inline auto values_of(const std::optional<Beginning>& beginning) {
  return std::tuple(beginning ? std::optional(beginning->date) : std::nullopt,
                    beginning ? beginning->time : std::nullopt);
}

inline auto values_of(const std::optional<TickPosition>& tick) {
  return std::tuple_cat(values_of(tick ? std::optional(tick->since) : std::nullopt),
                        std::tuple(tick ? std::optional(tick->next) : std::nullopt,
                                   tick ? tick->last_tick : std::nullopt));
}

inline auto values_of(const ProjectRecord& project) {
  return std::tuple_cat(std::tie(project.id, project.name, project.plan, project.source.host,
                                 project.source.path, project.former_plan_hash, project.turns,
                                 project.beginning.date, project.beginning.time),
                        values_of(project.tick));
}

inline auto values_of(const JobRecord& job) {
  return std::tuple_cat(std::tie(job.name, job.project, job.plan, job.part),
                        values_of(job.beginning),
                        std::tie(job.is_ticked, job.joined, job.last_date, job.is_paused));
}

// The columns of the current row are read from left to right.
template <class Database, class Rows>
class RowReader {
 public:
  RowReader(const Database& database, const Rows& rows) : database_(database), rows_(rows) {}

  Record record() {
    return {.row = RowId{integer()},
            .key = {integer(), bytes()},
            .id = bytes(),
            .job = bytes(),
            .date = date(),
            .progress = {.state = state(),
                         .is_requested = integer() != 0,
                         .attempt = count(),
                         .failures = count(),
                         .owner = Owner{integer()},
                         .created = time(),
                         .retry_at = time(),
                         .started = time(),
                         .finished = time(),
                         .note = bytes(),
                         .command = bytes(),
                         .first_attempt = count(),
                         .host = bytes(),
                         .folder = bytes(),
                         .priority = optional_integer(),
                         .next_state = optional_state(),
                         .is_from_tick = integer() != 0,
                         .entered = time(),
                         .is_stopping = integer() != 0,
                         .gives_way = integer() != 0,
                         .arrived = time(),
                         .is_marked = integer() != 0,
                         .noted = time()}};
  }

  StepRecord step() {
    return {.path = bytes(),
            .state = state(),
            .attempt = count(),
            .failures = count(),
            .started = time(),
            .finished = time(),
            .code = bytes(),
            .note = bytes(),
            .command = bytes(),
            .data = bytes()};
  }

  ProjectRecord project() {
    return {.id = ProjectId{integer()},
            .name = bytes(),
            .plan = PlanId{integer()},
            .source = {bytes(), bytes()},
            .former_plan_hash = integer(),
            .turns = integer(),
            .beginning = {date(), time()},
            .tick = tick_position()};
  }

  JobRecord job() {
    return {.name = bytes(),
            .project = ProjectId{integer()},
            .plan = PlanId{integer()},
            .part = bytes(),
            .beginning = beginning(),
            .is_ticked = integer() != 0,
            .joined = time(),
            .last_date = optional_integer(),
            .is_paused = integer() != 0};
  }

  std::int64_t integer() { return rows_.integer(column_++); }

  std::optional<std::int64_t> optional_integer() { return rows_.optional_integer(column_++); }

  std::int32_t count() { return static_cast<std::int32_t>(integer()); }

  std::string bytes() { return rows_.bytes(column_++); }

  std::optional<Time> time() {
    const std::optional<std::int64_t> milliseconds = optional_integer();
    return milliseconds ? std::optional(Time(Duration(*milliseconds))) : std::nullopt;
  }

  State state() { return state_of(integer()); }

 private:
  std::optional<Beginning> beginning() {
    const std::optional<time::Day> day = optional_integer();
    const std::optional<Time> instant = time();
    return day ? std::optional(Beginning{*day, instant}) : std::nullopt;
  }

  std::optional<TickPosition> tick_position() {
    const std::optional<Beginning> since = beginning();
    return since ? std::optional(TickPosition{*since, date(), time()}) : std::nullopt;
  }

  time::Day date() {
    const time::Day day = integer();
    require(all_dates.contains(day));
    return day;
  }

  std::optional<State> optional_state() {
    const std::optional<std::int64_t> number = optional_integer();
    return number ? std::optional(state_of(*number)) : std::nullopt;
  }

  State state_of(std::int64_t number) const {
    require(number >= 0 && number < std::ssize(state_names));
    return static_cast<State>(number);
  }

  void require(bool is_valid) const {
    if (!is_valid) {
      database_.fail("the store is damaged: a run has no valid state or date");
    }
  }

  const Database& database_;
  const Rows& rows_;
  int column_ = 0;
};

}  // namespace pwc::store
