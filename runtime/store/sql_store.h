// The part of a store that is the same SQL for SQLite and MySQL. docs/formats.md has the tables.
//
// Writers take turns, and each stamps the runs that it writes with the next revision. So revisions
// are committed in order, and what has changed is one range of an index.

#pragma once

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include <absl/container/flat_hash_map.h>

#include "runtime/store/sql_rows.h"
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

  PlanId keep_plan(std::string_view file, std::span<const std::string_view> jobs) final {
    const PlanId plan = find_or_add_plan(file);

    if (define_jobs(plan, jobs)) {
      database_.run("DELETE FROM pwc_plans WHERE plan NOT IN (SELECT DISTINCT plan FROM pwc_jobs)");
      database_.run("DELETE FROM pwc_ticks WHERE plan NOT IN (SELECT plan FROM pwc_plans)");
      next_edition();
      job_rows_ = {};
    }
    return plan;
  }

  std::optional<std::string> plan_of(std::string_view job) final {
    auto rows = database_.query(
        "SELECT file FROM pwc_jobs JOIN pwc_plans USING (plan) WHERE name = ?", job);
    return rows.next() ? std::optional(rows.bytes(0)) : std::nullopt;
  }

  void set_first_date(PlanId plan, plan::Day date) final {
    change_jobs("UPDATE pwc_jobs SET first_date = ? WHERE plan = ? AND first_date IS NULL", date,
                plan);
  }

  std::vector<JobRecord> jobs() final {
    auto rows = database_.query(
        "SELECT name, plan, first_date, since_time, joined"
        " FROM pwc_jobs LEFT JOIN pwc_ticks USING (plan)");

    std::vector<JobRecord> jobs;
    while (rows.next()) {
      jobs.push_back({rows.bytes(0), PlanId{rows.integer(1)}, rows.optional_integer(2),
                      time_at(rows, 3), time_at(rows, 4)});
    }
    return jobs;
  }

  std::int64_t edition() final { return head().edition; }

  std::optional<TickPosition> tick_position(PlanId plan) final {
    auto rows = database_.query(
        "SELECT tick_since, tick_next, since_time, last_tick"
        " FROM pwc_jobs LEFT JOIN pwc_ticks USING (plan)"
        " WHERE plan = ? AND tick_next IS NOT NULL ORDER BY tick_next DESC LIMIT 1",
        plan);
    if (!rows.next()) {
      return std::nullopt;
    }
    return TickPosition{rows.integer(0), rows.integer(1), time_at(rows, 2), time_at(rows, 3)};
  }

  void set_tick_position(PlanId plan, TickPosition position) final {
    const std::optional<TickPosition> before = tick_position(plan);
    if (!before || before->since_time != position.since_time) {
      next_edition();
    }

    database_.run(
        "UPDATE pwc_jobs SET tick_since = ?, tick_next = ?"
        " WHERE plan = ? AND (tick_next IS NULL OR tick_since <> ? OR tick_next <> ?)",
        position.since, position.next, plan, position.since, position.next);
    database_.run("REPLACE INTO pwc_ticks VALUES (?, ?, ?)", plan, position.since_time,
                  position.last_tick);
  }

  // A job that was out of the plan for a while joins the others as a new one does.
  bool join_ticking(PlanId plan, plan::Day next, Time joined) final {
    return change_jobs(
        "UPDATE pwc_jobs SET joined = ?, is_left_out = 0"
        " WHERE plan = ? AND (tick_next IS NULL OR tick_next < ? OR is_left_out = 1)",
        joined, plan, next);
  }

  void forget_joining(PlanId plan) final {
    change_jobs(
        "UPDATE pwc_jobs SET joined = NULL, is_left_out = 0"
        " WHERE plan = ? AND (joined IS NOT NULL OR is_left_out = 1)",
        plan);
  }

  void put(std::span<const Record> records) final {
    if (records.empty()) {
      return;
    }

    // A transaction may put many batches.
    if (job_rows_.empty()) {
      job_rows_ = job_rows();
    }

    const std::int64_t stamp = revision();
    const auto values_of_record = [&](const Record& record) {
      const auto row = record.row == RowId::None ? std::nullopt : std::optional(record.row);
      const auto id =
          record.id == record.key.name ? std::nullopt : std::optional<std::string_view>(record.id);

      return std::tuple_cat(std::tuple(row, record.key.slot, std::string_view(record.key.name), id,
                                       job_rows_.at(record.job).job, record.date, stamp),
                            values_of(record.progress));
    };

    database_.run_for_each(
        "REPLACE INTO pwc_runs (run, slot, name, id, job, date, revision, " PWC_PROGRESS_COLUMNS
        ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        records, values_of_record);
  }

  void remove(RowId row) final {
    prepare_removal();
    database_.run("DELETE FROM pwc_steps WHERE run = ?", row);
    database_.run("DELETE FROM pwc_runs WHERE run = ?", row);
  }

  bool update(RowId row, const Progress& from, const Progress& to) final {
    const std::int64_t stamp = revision();
    const auto write = [&](const auto&... values) {
      return database_.run(
          "UPDATE pwc_runs SET state = ?, is_requested = ?, attempt = ?, failures = ?, owner = ?,"
          " created = ?, retry_at = ?, started = ?, finished = ?, note = ?, command = ?,"
          " first_attempt = ?, host = ?, folder = ?, priority = ?, next_state = ?, revision = ?"
          " WHERE run = ? AND state = ? AND attempt = ?",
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
  std::optional<Record> find(std::string_view id, plan::DateRange dates) final {
    return first_of(database_.query(PWC_SELECT_RUNS
                                    "WHERE date BETWEEN ? AND ? AND coalesce(id, name) = ?"
                                    " ORDER BY date DESC, run DESC LIMIT 1",
                                    dates.first, dates.last, id));
  }

  // A date at a time, since a client holds a whole answer in memory.
  void for_each(plan::DateRange dates, const std::function<void(const Record&)>& visit) final {
    for (auto day = next_date(dates.first); day && *day <= dates.last; day = next_date(*day + 1)) {
      for (auto rows = database_.query(PWC_SELECT_RUNS "WHERE date = ? ORDER BY run", *day);
           rows.next();) {
        visit(RowReader(database_, rows).record());
      }
    }
  }

  std::optional<plan::Day> next_date(plan::Day from) final {
    return database_.integer("SELECT min(date) FROM pwc_runs WHERE date >= ?", from);
  }

  std::optional<plan::Day> last_date() final {
    return database_.integer("SELECT max(date) FROM pwc_runs");
  }

  // SQLite uses a partial index only for a query that repeats its condition.
  std::vector<Record> waiting() final {
    return all_of(database_.query(PWC_SELECT_RUNS "WHERE state <> 2 AND state = 0"));
  }

  std::vector<Record> running() final {
    return all_of(database_.query(PWC_SELECT_RUNS "WHERE state <> 2 AND state = 1"));
  }

  std::vector<Record> failures() final {
    return all_of(database_.query(PWC_SELECT_RUNS "WHERE state <> 2 AND state IN (3, 5)"));
  }

  std::vector<PlanId> plans_in_use() final {
    auto rows = database_.query(
        "SELECT DISTINCT (SELECT plan FROM pwc_jobs WHERE pwc_jobs.job = pwc_runs.job)"
        " FROM pwc_runs WHERE state <> 2 AND state IN (0, 1, 3, 4, 5, 6, 7)");

    std::vector<PlanId> plans;
    while (rows.next()) {
      plans.push_back(PlanId{rows.integer(0)});
    }
    return plans;
  }

  void watch() final { seen_revision_ = head().revision; }

  std::vector<Record> changes() final {
    const std::int64_t last = head().revision;
    if (last == seen_revision_) {
      return {};
    }

    std::vector<Record> changed =
        all_of(database_.query(PWC_SELECT_RUNS "WHERE revision > ?", seen_revision_));
    seen_revision_ = last;
    return changed;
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

  std::int64_t prune(plan::Day before) final {
    prepare_removal();
    database_.run(
        "UPDATE pwc_store SET pruned_before = ? WHERE pruned_before IS NULL OR pruned_before < ?",
        before, before);

    database_.run(
        "DELETE FROM pwc_steps"
        " WHERE run IN (SELECT run FROM pwc_runs WHERE date < ? AND state = ?)",
        before, State::Succeeded);
    return database_.run("DELETE FROM pwc_runs WHERE date < ? AND state = ?", before,
                         State::Succeeded);
  }

  std::optional<plan::Day> pruned_before() final {
    return database_.integer("SELECT pruned_before FROM pwc_store");
  }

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
  // Where the store stands.
  struct Head {
    std::int64_t revision = 0;
    std::int64_t edition = 0;
  };

  struct JobRow {
    std::optional<std::int64_t> job;
    std::optional<PlanId> plan;
    std::optional<plan::Day> first_date;
    std::optional<plan::Day> tick_since;
    std::optional<plan::Day> tick_next;
    std::optional<Time> joined;
    bool is_left_out = false;
  };

  using JobRows = absl::flat_hash_map<std::string, JobRow>;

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

  // What this transaction stamps on the runs that it writes.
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

  // The latest revision may go with its run, and must not be given out again.
  void prepare_removal() {
    database_.run("UPDATE pwc_store SET revision = ?", revision());
    next_edition();
  }

  void end_transaction() {
    is_in_transaction_ = false;
    head_.reset();
    job_rows_ = {};
    revision_ = 0;
  }

  PlanId find_or_add_plan(std::string_view file) {
    if (const auto kept =
            database_.integer("SELECT plan FROM pwc_plans WHERE file = ?", Blob{file})) {
      return PlanId{*kept};
    }

    database_.run("INSERT INTO pwc_plans (file) VALUES (?)", Blob{file});
    return PlanId{database_.integer("SELECT max(plan) FROM pwc_plans").value_or(0)};
  }

  JobRows job_rows() {
    auto rows = database_.query(
        "SELECT name, job, plan, first_date, tick_since, tick_next, joined, is_left_out"
        " FROM pwc_jobs");

    JobRows jobs;
    while (rows.next()) {
      jobs[rows.bytes(0)] = {rows.integer(1),          PlanId{rows.integer(2)},
                             rows.optional_integer(3), rows.optional_integer(4),
                             rows.optional_integer(5), time_at(rows, 6),
                             rows.integer(7) != 0};
    }
    return jobs;
  }

  // Whether any of them was new, or of another plan.
  bool define_jobs(PlanId plan, std::span<const std::string_view> names) {
    JobRows known = job_rows();

    std::vector<std::pair<std::string_view, JobRow>> changed;
    for (const std::string_view name : names) {
      if (const JobRow& row = known[std::string(name)]; row.plan != plan) {
        changed.emplace_back(name, row);
      }
    }

    database_.run_for_each(
        "REPLACE INTO pwc_jobs (job, name, plan, first_date, tick_since, tick_next, joined,"
        " is_left_out)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        changed, [&](const auto& entry) {
          const auto& [name, row] = entry;
          return std::tuple(row.job, name, plan, row.first_date, row.tick_since, row.tick_next,
                            row.joined, row.is_left_out);
        });

    std::set<PlanId> predecessors;
    for (const auto& [name, row] : changed) {
      if (row.plan && row.tick_next) {
        predecessors.insert(*row.plan);
      }
    }
    for (const PlanId predecessor : predecessors) {
      inherit_ticks(plan, predecessor);
      database_.run("UPDATE pwc_jobs SET is_left_out = 1 WHERE plan = ?", predecessor);
    }
    return !changed.empty();
  }

  // Of the plans that a plan's jobs come from, the one that was ticked last counts.
  void inherit_ticks(PlanId plan, PlanId predecessor) {
    const auto last_tick_of = [&](PlanId id) {
      return database_.integer("SELECT last_tick FROM pwc_ticks WHERE plan = ?", id);
    };

    if (last_tick_of(predecessor) > last_tick_of(plan)) {
      database_.run(
          "REPLACE INTO pwc_ticks SELECT ?, since_time, last_tick FROM pwc_ticks WHERE plan = ?",
          plan, predecessor);
    }
  }

  // Gives whether the statement changed any.
  template <class... Values>
  bool change_jobs(const char* statement, const Values&... values) {
    const bool has_changed = database_.run(statement, values...) > 0;
    if (has_changed) {
      next_edition();
    }
    return has_changed;
  }

  template <class Rows>
  std::optional<Record> first_of(Rows&& rows) const {
    return rows.next() ? std::optional(RowReader(database_, rows).record()) : std::nullopt;
  }

  bool is_in_transaction_ = false;
  std::optional<Head> head_;
  JobRows job_rows_;
  std::int64_t revision_ = 0;
  std::int64_t seen_revision_ = 0;
};

}  // namespace pwc::store
