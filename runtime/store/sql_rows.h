// How records and steps lie in the rows of either database.

#pragma once

#include <optional>
#include <tuple>

#include "runtime/store/store.h"

// In the order of `values_of`.
#define PWC_PROGRESS_COLUMNS                                                                    \
  "state, is_requested, attempt, failures, owner, created, retry_at, started, finished, note, " \
  "command, first_attempt, host, folder, priority, next_state"

// What `RowReader::record` takes. Unlike a join, this cannot make a database start from the jobs.
#define PWC_SELECT_RUNS                                                      \
  "SELECT run, slot, name, coalesce(id, name),"                              \
  " (SELECT pwc_jobs.name FROM pwc_jobs WHERE pwc_jobs.job = pwc_runs.job)," \
  " date, " PWC_PROGRESS_COLUMNS " FROM pwc_runs "

#define PWC_STEP_COLUMNS \
  "path, state, attempt, failures, started, finished, code, note, command, data"

namespace pwc::store {

inline auto values_of(const Progress& progress) {
  return std::tie(progress.state, progress.is_requested, progress.attempt, progress.failures,
                  progress.owner, progress.created, progress.retry_at, progress.started,
                  progress.finished, progress.note, progress.command, progress.first_attempt,
                  progress.host, progress.folder, progress.priority, progress.next_state);
}

template <class Rows>
std::optional<Time> time_at(const Rows& rows, int column) {
  const std::optional<std::int64_t> milliseconds = rows.optional_integer(column);
  return milliseconds ? std::optional(Time(Duration(*milliseconds))) : std::nullopt;
}

// Reads the columns of the current row from left to right.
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
                         .next_state = optional_state()}};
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

 private:
  std::int64_t integer() { return rows_.integer(column_++); }

  std::optional<std::int64_t> optional_integer() { return rows_.optional_integer(column_++); }

  std::int32_t count() { return static_cast<std::int32_t>(integer()); }

  std::string bytes() { return rows_.bytes(column_++); }

  std::optional<Time> time() { return time_at(rows_, column_++); }

  plan::Day date() {
    const plan::Day day = integer();
    require(all_dates.contains(day));
    return day;
  }

  State state() { return state_of(integer()); }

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
