#include "runtime/store/sqlite_store.h"

#include <fmt/core.h>

#include "runtime/store/owner_locks.h"
#include "runtime/store/sqlite.h"
#include "runtime/store/sqlite_schema.h"

// The columns that `read_record` takes. CROSS JOIN makes SQLite start from the runs.
#define PWC_SELECT_RUNS                                                                         \
  "SELECT run, slot, runs.name, coalesce(id, runs.name), jobs.name, date, state, is_requested," \
  " attempt, failures, owner, created, retry_at, started, finished, note, command,"             \
  " first_attempt"                                                                              \
  " FROM runs CROSS JOIN jobs USING (job) "

namespace pwc::store {
namespace {

namespace fs = std::filesystem;

class SqliteStore final : public Store {
 public:
  SqliteStore(const fs::path& path, const fs::path& files)
      : locks_(files / "owners"), database_(path.string()) {
    std::error_code absent;
    const bool has_log = fs::exists(path.string() + "-wal", absent);

    try {
      prepare_schema(database_, locks_);
    } catch (const StoreError&) {
      if (has_log) {
        database_.leave_untouched();
      }
      throw;
    }
  }

  void begin(Access access) override {
    database_.run(access == Access::Write ? "BEGIN IMMEDIATE" : "BEGIN");
    revision_ = 0;
  }

  void commit() override {
    database_.run("COMMIT");
    if (revision_ == seen_revision_ + 1) {
      seen_revision_ = revision_;
    }
  }

  void rollback() noexcept override { database_.rollback(); }

  void sync() override { database_.sync_log(); }

  PlanId keep_plan(std::string_view file, std::span<const std::string_view> jobs) override {
    std::optional<std::int64_t> kept =
        database_.integer("SELECT plan FROM plans WHERE file = ?", Blob{file});
    if (!kept) {
      database_.run("INSERT INTO plans (file) VALUES (?)", Blob{file});
      kept = database_.last_row();
    }

    const PlanId plan{*kept};
    if (database_.integer("SELECT count(*) FROM jobs WHERE plan = ?", plan) != std::ssize(jobs)) {
      for (const std::string_view job : jobs) {
        database_.run(
            "INSERT INTO jobs (name, plan) VALUES (?1, ?2) ON CONFLICT (name) DO UPDATE SET plan = "
            "?2",
            job, plan);
      }
      database_.run("DELETE FROM plans WHERE plan NOT IN (SELECT DISTINCT plan FROM jobs)");
    }
    return plan;
  }

  std::optional<std::string> plan_of(std::string_view job) override {
    Query rows =
        database_.query("SELECT file FROM jobs JOIN plans USING (plan) WHERE name = ?", job);
    return rows.next() ? std::optional(rows.bytes(0)) : std::nullopt;
  }

  void set_first_date(PlanId plan, plan::Day date) override {
    database_.run("UPDATE jobs SET first_date = ? WHERE plan = ? AND first_date IS NULL", date,
                  plan);
  }

  std::vector<JobRecord> first_dates() override {
    Query rows = database_.query("SELECT name, first_date FROM jobs WHERE first_date IS NOT NULL");

    std::vector<JobRecord> jobs;
    while (rows.next()) {
      jobs.push_back({rows.bytes(0), rows.integer(1)});
    }
    return jobs;
  }

  // A job that was out of the plan for a while joins the others where they are.
  std::optional<TickPosition> tick_position(PlanId plan) override {
    Query rows =
        database_.query("SELECT tick_since, max(tick_next) FROM jobs WHERE plan = ?", plan);
    if (!rows.next() || !rows.optional_integer(1)) {
      return std::nullopt;
    }
    return TickPosition{rows.integer(0), rows.integer(1)};
  }

  void set_tick_position(PlanId plan, TickPosition position) override {
    database_.run(
        "UPDATE jobs SET tick_since = ?1, tick_next = ?2"
        " WHERE plan = ?3 AND (tick_since IS NOT ?1 OR tick_next IS NOT ?2)",
        position.since, position.next, plan);
  }

  RowId add(const Record& record) override {
    const Progress& progress = record.progress;
    database_.run(
        "INSERT INTO runs (slot, name, id, job, date, revision, state, note, is_requested, attempt,"
        " failures, owner, command)"
        " VALUES (?1, ?2, nullif(?3, ?2), (SELECT job FROM jobs WHERE name = ?4), ?5, ?6, ?7, ?8,"
        " 0, 0, 0, 0, '')",
        record.key.slot, record.key.name, record.id, record.job, record.date, revision(),
        progress.state, progress.note);
    return RowId{database_.last_row()};
  }

  void rename(const Record& record) override {
    database_.run(
        "UPDATE runs SET id = nullif(?, name), job = (SELECT job FROM jobs WHERE name = ?), date = "
        "?"
        " WHERE run = ?",
        record.id, record.job, record.date, record.row);
  }

  bool update(RowId row, const Progress& from, const Progress& to) override {
    return database_.run(
               "UPDATE runs SET revision = ?, state = ?, is_requested = ?, attempt = ?,"
               " failures = ?, owner = ?, created = ?, retry_at = ?, started = ?, finished = ?,"
               " note = ?, command = ?, first_attempt = ?"
               " WHERE run = ? AND state = ? AND attempt = ?",
               revision(), to.state, to.is_requested, to.attempt, to.failures, to.owner, to.created,
               to.retry_at, to.started, to.finished, to.note, to.command, to.first_attempt, row,
               from.state, from.attempt) == 1;
  }

  std::optional<Record> find(const RunKey& key) override {
    return first_of(
        database_.query(PWC_SELECT_RUNS "WHERE slot = ? AND runs.name = ?", key.slot, key.name));
  }

  // An index of ids would make each day's registration write all over the file.
  std::optional<Record> find(std::string_view id, plan::DateRange dates) override {
    return first_of(database_.query(PWC_SELECT_RUNS
                                    "WHERE date BETWEEN ? AND ? AND coalesce(id, runs.name) = ?"
                                    " ORDER BY date DESC, run DESC LIMIT 1",
                                    dates.first, dates.last, id));
  }

  void for_each(plan::DateRange dates, const std::function<void(const Record&)>& visit) override {
    Query rows = database_.query(PWC_SELECT_RUNS "WHERE date BETWEEN ? AND ? ORDER BY date, run",
                                 dates.first, dates.last);
    while (rows.next()) {
      visit(read_record(rows));
    }
  }

  std::optional<plan::Day> next_date(plan::Day from) override {
    return database_.integer("SELECT min(date) FROM runs WHERE date >= ?", from);
  }

  std::optional<plan::Day> last_date() override {
    return database_.integer("SELECT max(date) FROM runs");
  }

  // SQLite uses a partial index only for a query that repeats its condition.
  std::vector<Record> waiting() override {
    return all_of(database_.query(PWC_SELECT_RUNS "WHERE state <= 1 AND state = 0"));
  }

  std::vector<Record> running() override {
    return all_of(database_.query(PWC_SELECT_RUNS "WHERE state <= 1 AND state = 1"));
  }

  void watch() override { seen_revision_ = last_revision(); }

  std::vector<Record> changes() override {
    const std::int64_t last = last_revision();
    if (last == seen_revision_) {
      return {};
    }

    std::vector<Record> changed =
        all_of(database_.query(PWC_SELECT_RUNS "WHERE revision > ?", seen_revision_));
    seen_revision_ = last;
    return changed;
  }

  void save_step(RowId row, const StepRecord& step) override {
    database_.run(
        "REPLACE INTO steps (run, path, state, attempt, failures, started, finished, code, note,"
        " command, data) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        row, step.path, step.state, step.attempt, step.failures, step.started, step.finished,
        step.code, step.note, step.command, Blob{step.data});
  }

  std::vector<StepRecord> steps(RowId row) override {
    Query rows = database_.query(
        "SELECT path, state, attempt, failures, started, finished, code, note, command, data"
        " FROM steps WHERE run = ? ORDER BY step",
        row);

    std::vector<StepRecord> steps;
    while (rows.next()) {
      if (rows.integer(1) < 0 || rows.integer(1) >= std::ssize(state_names)) {
        database_.fail("the store is damaged: a step has no valid state");
      }
      steps.push_back({.path = rows.bytes(0),
                       .state = static_cast<State>(rows.integer(1)),
                       .attempt = static_cast<std::int32_t>(rows.integer(2)),
                       .failures = static_cast<std::int32_t>(rows.integer(3)),
                       .started = rows.time(4),
                       .finished = rows.time(5),
                       .code = rows.bytes(6),
                       .note = rows.bytes(7),
                       .command = rows.bytes(8),
                       .data = rows.bytes(9)});
    }
    return steps;
  }

  std::int64_t prune(plan::Day before) override {
    // The latest revision may go with its run, and must not be given out again.
    database_.run(
        "UPDATE pruning SET before_date = max(coalesce(before_date, ?1), ?1), revision = ?2",
        before, revision());

    database_.run(
        "DELETE FROM steps WHERE run IN (SELECT run FROM runs WHERE date < ? AND state = ?)",
        before, State::Succeeded);
    return database_.run("DELETE FROM runs WHERE date < ? AND state = ?", before, State::Succeeded);
  }

  std::optional<plan::Day> pruned_before() override {
    return database_.integer("SELECT before_date FROM pruning");
  }

  Owner self() override { return locks_.self(); }

  bool is_alive(Owner owner) override { return locks_.is_alive(owner); }

 private:
  std::int64_t last_revision() {
    return database_
        .integer("SELECT max(revision, coalesce((SELECT max(revision) FROM runs), 0)) FROM pruning")
        .value_or(0);
  }

  // What this transaction stamps on the runs that it writes.
  std::int64_t revision() {
    if (revision_ == 0) {
      revision_ = last_revision() + 1;
    }
    return revision_;
  }

  Record read_record(const Query& row) const {
    const std::int64_t state = row.integer(6);
    if (state < 0 || state >= std::ssize(state_names) || !all_dates.contains(row.integer(5))) {
      database_.fail("the store is damaged: a run has no valid state or date");
    }

    return {.row = RowId{row.integer(0)},
            .key = {row.integer(1), row.bytes(2)},
            .id = row.bytes(3),
            .job = row.bytes(4),
            .date = row.integer(5),
            .progress = {.state = static_cast<State>(state),
                         .is_requested = row.integer(7) != 0,
                         .attempt = static_cast<std::int32_t>(row.integer(8)),
                         .failures = static_cast<std::int32_t>(row.integer(9)),
                         .owner = Owner{row.integer(10)},
                         .created = row.time(11),
                         .retry_at = row.time(12),
                         .started = row.time(13),
                         .finished = row.time(14),
                         .note = row.bytes(15),
                         .command = row.bytes(16),
                         .first_attempt = static_cast<std::int32_t>(row.integer(17))}};
  }

  std::optional<Record> first_of(Query&& rows) const {
    return rows.next() ? std::optional(read_record(rows)) : std::nullopt;
  }

  std::vector<Record> all_of(Query&& rows) const {
    std::vector<Record> records;
    while (rows.next()) {
      records.push_back(read_record(rows));
    }
    return records;
  }

  // Declared first, so that this process stays alive until its last write is done.
  OwnerLocks locks_;
  Database database_;
  std::int64_t revision_ = 0;
  std::int64_t seen_revision_ = 0;
};

}  // namespace

// Every path to one store must lead to the same locks.
fs::path files_of(const fs::path& store) {
  std::error_code unresolved;
  const fs::path real = fs::weakly_canonical(fs::absolute(store), unresolved);
  return (unresolved ? fs::absolute(store) : real).string() + ".files";
}

std::unique_ptr<Store> open_sqlite(const fs::path& path) {
  const fs::path files = files_of(path);

  std::error_code error;
  fs::create_directories(files.parent_path(), error);
  if (error) {
    throw StoreError(
        fmt::format("{}: cannot make the store's folder: {}", path.string(), error.message()));
  }

  // SQLite would take it for a new store, and every job would run again.
  if (fs::file_size(path, error) == 0 && fs::exists(files / "logs", error)) {
    throw StoreError(fmt::format(
        "{}: the store is damaged: it is empty, though jobs have run from it; restore it from a "
        "backup, or delete it to start afresh",
        path.string()));
  }

  // To SQLite, a bare `:memory:` or `file:...` is no path.
  const bool is_bare = !path.has_parent_path() && path.string().find(':') != std::string::npos;
  return std::make_unique<SqliteStore>(is_bare ? "." / path : path, files);
}

}  // namespace pwc::store
