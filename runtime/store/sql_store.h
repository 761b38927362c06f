// This part of a store is the same SQL for SQLite and MySQL. docs/formats.md has the tables.
//
// Writers take turns, and each stamps the runs that it writes with the next revision. So revisions
// are committed in order, and what has changed is one range of an index.

#pragma once

#include <algorithm>
#include <map>
#include <thread>
#include <tuple>
#include <utility>

#include <absl/container/flat_hash_map.h>

#include "runtime/store/sql_attempt_log.h"
#include "runtime/store/sql_audit_log.h"
#include "runtime/store/sql_outbox.h"
#include "runtime/store/sql_provisions.h"
#include "runtime/store/sql_rows.h"
#include "runtime/store/sql_runtimes.h"
#include "runtime/store/sql_timings.h"
#include "runtime/store/sql_values.h"
#include "runtime/store/store.h"

namespace pwc::store {

template <class Database>
class SqlStore : public Store {
 public:
  void begin(Access access) final {
    if (access == Access::Write) {
      database_.begin_writing();
    } else {
      database_.begin_reading();
    }
    is_in_transaction_ = true;
  }

  bool try_begin() final {
    is_in_transaction_ = database_.try_begin_writing();
    return is_in_transaction_;
  }

  void commit() final {
    database_.commit();
    if (revision_ == seen_revision_ + 1) {
      seen_revision_ = revision_;
    }
    end_transaction();
  }

  void rollback() noexcept final {
    database_.rollback();
    end_transaction();
  }

  // SQLite's writers do not queue, but try again every tenth of a second.
  void give_way() override { std::this_thread::sleep_for(std::chrono::milliseconds(150)); }

  PlanId keep_plan(std::string_view file) final {
    if (const std::optional<PlanId> kept = find_plan(file)) {
      return *kept;
    }

    database_.run("INSERT INTO pwc_plans (file) VALUES (?)", Blob{file});
    return PlanId{database_.integer("SELECT max(plan) FROM pwc_plans").value_or(0)};
  }

  std::optional<PlanId> find_plan(std::string_view file) final {
    const auto plan = database_.integer("SELECT plan FROM pwc_plans WHERE file = ?", Blob{file});
    return plan ? std::optional(PlanId{*plan}) : std::nullopt;
  }

  std::optional<std::string> plan_file(PlanId plan) final {
    auto rows = database_.query("SELECT file FROM pwc_plans WHERE plan = ?", plan);
    return rows.next() ? std::optional(rows.bytes(0)) : std::nullopt;
  }

  void set_projects(std::span<const ProjectRecord> projects) final {
    database_.run("DELETE FROM pwc_projects");
    database_.run_for_each("INSERT INTO pwc_projects (" PWC_PROJECT_COLUMNS
                           ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                           projects,
                           [](const ProjectRecord& project) { return values_of(project); });
  }

  void put_jobs(std::span<const JobRecord> jobs) final {
    const JobNumbers numbers = job_numbers();
    const auto values_of_job = [&](const JobRecord& job) {
      const auto known = numbers.find(job.name);
      const auto number = known == numbers.end() ? std::nullopt : std::optional(known->second);
      return std::tuple_cat(std::tuple(number), values_of(job));
    };

    database_.run_for_each("REPLACE INTO pwc_jobs (job, " PWC_JOB_COLUMNS
                           ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                           jobs, values_of_job);
    database_.run(
        "DELETE FROM pwc_plans WHERE plan NOT IN (SELECT DISTINCT plan FROM pwc_jobs)"
        " AND plan NOT IN (SELECT plan FROM pwc_projects)");

    next_edition();
    job_numbers_ = {};
  }

  std::vector<ProjectRecord> projects() final {
    std::vector<ProjectRecord> projects;
    for (auto rows =
             database_.query("SELECT " PWC_PROJECT_COLUMNS " FROM pwc_projects ORDER BY project");
         rows.next();) {
      projects.push_back(RowReader(database_, rows).project());
    }
    return projects;
  }

  std::vector<JobRecord> jobs() final {
    std::vector<JobRecord> jobs;
    for (auto rows = database_.query("SELECT " PWC_JOB_COLUMNS " FROM pwc_jobs ORDER BY job");
         rows.next();) {
      jobs.push_back(RowReader(database_, rows).job());
    }
    return jobs;
  }

  std::int64_t edition() final { return head().edition; }

  void put(std::span<const Record> records) final {
    if (records.empty()) {
      return;
    }

    // A transaction may put many batches.
    if (job_numbers_.empty()) {
      job_numbers_ = job_numbers();
    }

    const std::int64_t stamp = revision();
    const auto values_of_record = [&](const Record& record) {
      const auto row = record.row == RowId::None ? std::nullopt : std::optional(record.row);
      const auto id =
          record.id == record.key.name ? std::nullopt : std::optional<std::string_view>(record.id);

      return std::tuple_cat(std::tuple(row, record.key.slot, std::string_view(record.key.name), id,
                                       job_numbers_.at(record.job), record.date, stamp),
                            values_of(record.progress));
    };

    database_.run_for_each(
        "REPLACE INTO pwc_runs (run, slot, name, id, job, date, revision, " PWC_PROGRESS_COLUMNS
        ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,"
        " ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        records, values_of_record);
  }

  void remove(const Record& record) final {
    note_removal({record.key}, Removal::Deleted);
    database_.run("DELETE FROM pwc_attempts WHERE run = ?", record.row);
    database_.run("DELETE FROM pwc_log_pieces WHERE run = ?", record.row);
    database_.run("DELETE FROM pwc_steps WHERE run = ?", record.row);
    database_.run("DELETE FROM pwc_runs WHERE run = ?", record.row);
  }

  bool update(RowId row, const Progress& from, const Progress& to) final {
    const std::int64_t stamp = revision();
    const auto write = [&](const auto&... values) {
      return database_.run(
          "UPDATE pwc_runs SET state = ?, is_requested = ?, attempt = ?, failures = ?, owner = ?,"
          " created = ?, retry_at = ?, started = ?, finished = ?, note = ?, command = ?,"
          " first_attempt = ?, host = ?, folder = ?, priority = ?, next_state = ?,"
          " is_from_tick = ?, entered = ?, is_stopping = ?, gives_way = ?, arrived = ?,"
          " is_marked = ?, noted = ?, revision = ? WHERE run = ? AND state = ? AND attempt = ?",
          values..., stamp, row, from.state, from.attempt);
    };
    return std::apply(write, values_of(to)) == 1;
  }

  std::optional<Record> find(const RunKey& key) final {
    return first_of(
        database_.query(PWC_SELECT_RUNS "WHERE slot = ? AND name = ?", key.slot, key.name));
  }

  std::vector<std::optional<Record>> find_all(std::span<const RunKey> keys) override {
    std::vector<std::optional<Record>> records;
    records.reserve(keys.size());
    for (const RunKey& key : keys) {
      records.push_back(find(key));
    }
    return records;
  }

  // An index of ids would make each day's registration write all over the file.
  std::optional<Record> find(std::string_view id, time::DateRange dates) final {
    return first_of(database_.query(PWC_SELECT_RUNS
                                    "WHERE date BETWEEN ? AND ? AND coalesce(id, name) = ?"
                                    " ORDER BY date DESC, run DESC LIMIT 1",
                                    dates.first, dates.last, id));
  }

  std::vector<Record> find_between(std::string_view name, time::Instant first_slot,
                                   time::Instant last_slot) final {
    return all_of(database_.query(PWC_SELECT_RUNS
                                  "WHERE slot BETWEEN ? AND ? AND name = ? ORDER BY slot",
                                  first_slot, last_slot, name));
  }

  // The runs are read a date at a time, since a client holds a whole answer in memory.
  void for_each(time::DateRange dates, const std::function<void(const Record&)>& visit) final {
    for (auto day = next_date(dates.first); day && *day <= dates.last; day = next_date(*day + 1)) {
      for (auto rows = database_.query(PWC_SELECT_RUNS "WHERE date = ? ORDER BY run", *day);
           rows.next();) {
        visit(RowReader(database_, rows).record());
      }
    }
  }

  std::vector<Record> runs_after(time::Day date, RowId row, std::int64_t limit) final {
    return all_of(database_.query(PWC_SELECT_RUNS "WHERE date = ? AND run > ? ORDER BY run LIMIT ?",
                                  date, row, limit));
  }

  void for_each_state(time::DateRange dates,
                      const std::function<void(const RunState&)>& visit) final {
    absl::flat_hash_map<std::int64_t, std::size_t> places;
    for (auto rows = database_.query("SELECT job FROM pwc_jobs ORDER BY job"); rows.next();) {
      places.emplace(rows.integer(0), places.size());
    }

    for (auto day = next_date(dates.first); day && *day <= dates.last; day = next_date(*day + 1)) {
      for (auto rows = database_.query("SELECT job, state FROM pwc_runs WHERE date = ?", *day);
           rows.next();) {
        RowReader columns(database_, rows);
        const auto place = places.find(columns.integer());
        if (place == places.end()) {
          database_.fail("the store is damaged: a run belongs to no job");
        }
        visit({*day, place->second, columns.state()});
      }
    }
  }

  std::optional<time::Day> next_date(time::Day from) final {
    return database_.integer("SELECT min(date) FROM pwc_runs WHERE date >= ?", from);
  }

  std::optional<time::Day> last_date() final {
    return database_.integer("SELECT max(date) FROM pwc_runs");
  }

  std::optional<time::Day> last_date(ProjectId project, time::Day from) final {
    return database_.integer(
        "SELECT date FROM pwc_runs WHERE date >= ?"
        " AND " PWC_OF_JOB("project") " = ? ORDER BY date DESC LIMIT 1",
        from, project);
  }

  // SQLite uses a partial index only for a query that repeats its condition.
  std::vector<Record> waiting() final {
    return all_of(database_.query(PWC_SELECT_RUNS "WHERE state <> 2 AND state = 0"));
  }

  std::vector<Record> running() final {
    return all_of(database_.query(PWC_SELECT_RUNS "WHERE state <> 2 AND state = 1"));
  }

  std::vector<Record> reserved() final {
    return all_of(database_.query(PWC_SELECT_RUNS "WHERE state <> 2 AND state = 0 AND owner <> 0"));
  }

  std::vector<Record> failures() final {
    return all_of(database_.query(PWC_SELECT_RUNS "WHERE state <> 2 AND state IN (3, 5)"));
  }

  // The sum keeps a database from going through the successes by the index of dates.
  std::vector<Record> unfinished(time::Day first_date) final {
    return all_of(database_.query(PWC_SELECT_RUNS
                                  "WHERE state <> 2 AND state IN (0, 1, 3, 4, 5) AND date + 0 >= ?",
                                  first_date));
  }

  std::vector<Record> lately_unfinished(time::Day first_date, Time since,
                                        std::int64_t limit) final {
    return all_of(
        database_.query(PWC_SELECT_RUNS
                        "WHERE state <> 2 AND state IN (0, 1, 3, 4, 5)"
                        " AND (state = 1 OR date + 0 >= ? OR entered >= ? OR finished >= ?)"
                        " ORDER BY state IN (0, 4), abs(date - ?), run LIMIT ?",
                        first_date, since, since, first_date, limit));
  }

  RunCounts count_runs(ProjectId project, time::Day first_date_of_successes) final {
    auto rows = database_.query(
        "SELECT state, count(*) FROM pwc_runs WHERE state <> 2 AND state IN (0, 1, 3, 4, 5, 6, 7)"
        " AND " PWC_OF_JOB("project") " = ? GROUP BY state"
        " UNION ALL SELECT 2, count(*) FROM pwc_runs WHERE date >= ? AND state = 2"
        " AND " PWC_OF_JOB("project") " = ?",
        project, first_date_of_successes, project);

    RunCounts counts{};
    while (rows.next()) {
      RowReader columns(database_, rows);
      const auto state = static_cast<std::size_t>(columns.state());
      counts[state] = columns.integer();
    }
    return counts;
  }

  std::vector<PlanId> plans_in_use() final {
    auto rows = database_.query(
        "SELECT DISTINCT plan FROM pwc_jobs WHERE last_date IS NULL AND job IN"
        " (SELECT job FROM pwc_runs WHERE state <> 2 AND state IN (0, 1, 3, 4, 5, 6, 7))");

    std::vector<PlanId> plans;
    while (rows.next()) {
      plans.push_back(PlanId{rows.integer(0)});
    }
    return plans;
  }

  void watch() final { seen_revision_ = latest_revision(); }

  std::vector<Record> changes() final {
    const std::int64_t last = latest_revision();
    if (last == seen_revision_) {
      return {};
    }

    std::vector<Record> changed = changed_since(seen_revision_);
    seen_revision_ = last;
    return changed;
  }

  std::int64_t last_revision() final { return latest_revision(); }

  std::vector<Record> changed_since(std::int64_t revision) final {
    return all_of(database_.query(PWC_SELECT_RUNS "WHERE revision > ?", revision));
  }

  void save_step(RowId row, const StepRecord& step) final {
    database_.run("REPLACE INTO pwc_steps (run, " PWC_STEP_COLUMNS
                  ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                  row, step.path, step.state, step.attempt, step.failures, step.started,
                  step.finished, step.code, step.note, step.command, Blob{step.data});
  }

  std::vector<StepRecord> steps(RowId row) final {
    auto rows = database_.query(
        "SELECT " PWC_STEP_COLUMNS " FROM pwc_steps WHERE run = ? ORDER BY step", row);

    std::vector<StepRecord> steps;
    while (rows.next()) {
      steps.push_back(RowReader(database_, rows).step());
    }
    return steps;
  }

  std::int64_t prune(ProjectId project, time::Day date) final {
    std::vector<RunKey> successes;
    std::vector<RunKey> others;
    for (auto rows =
             database_.query("SELECT slot, name, state " PWC_FROM_PRUNABLE_RUNS, date, project);
         rows.next();) {
      const bool is_success = static_cast<State>(rows.integer(2)) == State::Succeeded;
      (is_success ? successes : others).push_back({rows.integer(0), rows.bytes(1)});
    }
    if (successes.empty() && others.empty()) {
      return 0;
    }

    note_removal(successes, Removal::Pruned);
    note_removal(others, Removal::Deleted);
    database_.run("DELETE FROM pwc_attempts WHERE run IN (SELECT run " PWC_FROM_PRUNABLE_RUNS ")",
                  date, project);
    database_.run("DELETE FROM pwc_log_pieces WHERE run IN (SELECT run " PWC_FROM_PRUNABLE_RUNS ")",
                  date, project);
    database_.run("DELETE FROM pwc_steps WHERE run IN (SELECT run " PWC_FROM_PRUNABLE_RUNS ")",
                  date, project);
    return database_.run("DELETE " PWC_FROM_PRUNABLE_RUNS, date, project);
  }

  Removals removals(time::Day day) final {
    auto rows = database_.query("SELECT hashes FROM pwc_removals WHERE day = ?", day);
    return rows.next() ? Removals(rows.bytes(0)) : Removals();
  }

  std::optional<time::Day> last_removal_day() final {
    return database_.integer("SELECT max(day) FROM pwc_removals");
  }

  std::optional<time::Day> pruned_before() final {
    return database_.integer("SELECT pruned_before FROM pwc_store");
  }

  AttemptLog& attempt_log() final { return attempt_log_; }

  AuditLog& audit_log() final { return audit_log_; }

  Outbox& outbox() final { return outbox_; }

  Provisions& provisions() final { return provisions_; }

  Runtimes& runtimes() final { return runtimes_; }

  Timings& timings() final { return timings_; }

 protected:
  template <class Location>
  explicit SqlStore(const Location& location) : database_(location) {}

  template <class Rows>
  std::vector<Record> all_of(Rows&& rows) const {
    std::vector<Record> records;
    while (rows.next()) {
      records.push_back(RowReader(database_, rows).record());
    }
    return records;
  }

  Database database_;

 private:
  // The head says where the store stands.
  struct Head {
    std::int64_t revision = 0;
    std::int64_t edition = 0;
  };

  using JobNumbers = absl::flat_hash_map<std::string, std::int64_t>;

  // A transaction reads it once.
  Head head() {
    if (!is_in_transaction_ || !head_) {
      auto rows = database_.query(
          "SELECT revision, (SELECT max(revision) FROM pwc_runs), edition FROM pwc_store");
      if (!rows.next()) {
        database_.fail("the store is damaged: the table pwc_store is empty");
      }

      const Head read{std::max(rows.integer(0), rows.integer(1)), rows.integer(2)};
      head_ = is_in_transaction_ ? std::optional(read) : std::nullopt;
      return read;
    }
    return *head_;
  }

  // A revision is never given out again, so one that has gone back is a backup's.
  std::int64_t latest_revision() {
    const std::int64_t latest = head().revision;
    if (latest < seen_revision_) {
      throw StoreLost(
          "the store has gone back to an earlier state, as when a backup is restored; start again");
    }
    return latest;
  }

  // The transaction stamps this revision on the runs that it writes.
  std::int64_t revision() {
    if (revision_ == 0) {
      revision_ = head().revision + 1;
    }
    return revision_;
  }

  void next_edition() {
    database_.run("UPDATE pwc_store SET edition = edition + 1");
    head_.reset();
  }

  // It comes before the runs go. The latest revision may go with one, and must not be given out
  // again.
  void note_removal(const std::vector<RunKey>& keys, Removal removal) {
    database_.run("UPDATE pwc_store SET revision = ?", revision());
    next_edition();

    std::map<time::Day, std::vector<RunKey>> keys_by_day;
    for (const RunKey& key : keys) {
      keys_by_day[Removals::day_of(key)].push_back(key);
    }

    for (const auto& [day, keys_of_day] : keys_by_day) {
      Removals all = removals(day);
      all.add(keys_of_day, removal);
      database_.run("REPLACE INTO pwc_removals VALUES (?, ?)", day, Blob{all.bytes()});
    }
  }

  void end_transaction() {
    is_in_transaction_ = false;
    head_.reset();
    job_numbers_ = {};
    revision_ = 0;
  }

  JobNumbers job_numbers() {
    JobNumbers numbers;
    for (auto rows = database_.query("SELECT name, job FROM pwc_jobs"); rows.next();) {
      numbers.emplace(rows.bytes(0), rows.integer(1));
    }
    return numbers;
  }

  template <class Rows>
  std::optional<Record> first_of(Rows&& rows) const {
    return rows.next() ? std::optional(RowReader(database_, rows).record()) : std::nullopt;
  }

  SqlAttemptLog<Database> attempt_log_{database_};
  SqlAuditLog<Database> audit_log_{database_};
  SqlOutbox<Database> outbox_{database_};
  SqlProvisions<Database> provisions_{database_, [this] { next_edition(); }};
  SqlRuntimes<Database> runtimes_{database_};
  SqlTimings<Database> timings_{database_};

  bool is_in_transaction_ = false;
  std::optional<Head> head_;
  JobNumbers job_numbers_;
  std::int64_t revision_ = 0;
  std::int64_t seen_revision_ = 0;
};

}  // namespace pwc::store
