#include "runtime/store/sqlite_schema.h"

#include <fmt/core.h>

#include "runtime/store/migrations.h"
#include "runtime/store/portable_tables.h"
#include "runtime/store/store.h"

namespace pwc::store {
namespace {

// The bytes spell "PWCS".
constexpr std::int64_t application_id = 0x50574353;

// docs/formats.md describes the columns. A new store is one of format 1 with every migration
// applied, so that it cannot differ from a migrated one.
constexpr const char* tables = R"(
CREATE TABLE pwc_plans (
  plan INTEGER PRIMARY KEY AUTOINCREMENT,
  file BLOB NOT NULL
);

CREATE TABLE pwc_jobs (
  job INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  plan INTEGER NOT NULL REFERENCES pwc_plans,
  first_date INTEGER,
  tick_since INTEGER,
  tick_next INTEGER
);

CREATE TABLE pwc_runs (
  run INTEGER PRIMARY KEY AUTOINCREMENT,
  slot INTEGER NOT NULL,
  name TEXT NOT NULL,
  id TEXT,
  job INTEGER NOT NULL REFERENCES pwc_jobs,
  date INTEGER NOT NULL,
  revision INTEGER NOT NULL,
  state INTEGER NOT NULL,
  is_requested INTEGER NOT NULL,
  attempt INTEGER NOT NULL,
  failures INTEGER NOT NULL,
  owner INTEGER NOT NULL,
  created INTEGER,
  retry_at INTEGER,
  started INTEGER,
  finished INTEGER,
  note TEXT NOT NULL,
  command TEXT NOT NULL,
  first_attempt INTEGER NOT NULL,
  host TEXT NOT NULL,
  folder TEXT NOT NULL,
  priority INTEGER,
  next_state INTEGER,
  UNIQUE (slot, name)
);
CREATE INDEX runs_by_date ON pwc_runs (date);
CREATE INDEX runs_by_revision ON pwc_runs (revision);
CREATE INDEX open_runs ON pwc_runs (state) WHERE state <> 2;

CREATE TABLE pwc_steps (
  step INTEGER PRIMARY KEY,
  run INTEGER NOT NULL REFERENCES pwc_runs,
  path TEXT NOT NULL,
  state INTEGER NOT NULL,
  attempt INTEGER NOT NULL,
  failures INTEGER NOT NULL,
  started INTEGER,
  finished INTEGER,
  code TEXT NOT NULL,
  note TEXT NOT NULL,
  command TEXT NOT NULL,
  data BLOB NOT NULL,
  UNIQUE (run, path)
);

CREATE TABLE pwc_store (
  revision INTEGER NOT NULL,
  edition INTEGER NOT NULL,
  pruned_before INTEGER
);
INSERT INTO pwc_store VALUES (0, 0, NULL);
)";

// Format 2 knows projects. Each plan of format 1 begins as one.
constexpr const char* changes_of_format_2 = R"(
CREATE TABLE pwc_projects (
  project INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  plan INTEGER NOT NULL REFERENCES pwc_plans,
  host TEXT NOT NULL,
  path TEXT NOT NULL,
  former_plan_hash INTEGER NOT NULL,
  turns INTEGER NOT NULL,
  first_date INTEGER NOT NULL,
  first_time INTEGER,
  since_date INTEGER,
  since_time INTEGER,
  next_date INTEGER,
  last_tick INTEGER
);

CREATE TABLE pwc_removals (
  day INTEGER PRIMARY KEY,
  hashes BLOB NOT NULL
);

ALTER TABLE pwc_runs ADD COLUMN is_from_tick INTEGER NOT NULL DEFAULT 0;
ALTER TABLE pwc_runs ADD COLUMN entered INTEGER;
ALTER TABLE pwc_runs ADD COLUMN is_stopping INTEGER NOT NULL DEFAULT 0;
ALTER TABLE pwc_runs ADD COLUMN gives_way INTEGER NOT NULL DEFAULT 0;
ALTER TABLE pwc_runs ADD COLUMN arrived INTEGER;
ALTER TABLE pwc_runs ADD COLUMN is_marked INTEGER NOT NULL DEFAULT 0;
ALTER TABLE pwc_runs ADD COLUMN noted INTEGER;

ALTER TABLE pwc_jobs ADD COLUMN project INTEGER NOT NULL DEFAULT 0;
ALTER TABLE pwc_jobs ADD COLUMN part TEXT NOT NULL DEFAULT '';
ALTER TABLE pwc_jobs ADD COLUMN first_time INTEGER;
ALTER TABLE pwc_jobs ADD COLUMN is_ticked INTEGER NOT NULL DEFAULT 0;
ALTER TABLE pwc_jobs ADD COLUMN joined INTEGER;
ALTER TABLE pwc_jobs ADD COLUMN last_date INTEGER;
ALTER TABLE pwc_jobs ADD COLUMN is_paused INTEGER NOT NULL DEFAULT 0;
)" PWC_FILL_PROJECTS R"(;

ALTER TABLE pwc_jobs DROP COLUMN tick_since;
ALTER TABLE pwc_jobs DROP COLUMN tick_next;
)";

constexpr Dialect sqlite_dialect{.serial = "INTEGER PRIMARY KEY AUTOINCREMENT",
                                 .name = "TEXT",
                                 .text = "TEXT",
                                 .blob = "BLOB",
                                 .numbered = "",
                                 .keyed = "WITHOUT ROWID"};

std::string from_format_1() {
  return fmt::format("{} {};", changes_of_format_2, portable_tables(sqlite_dialect));
}

std::int64_t version_of(Database& database) {
  return database.integer("PRAGMA user_version").value_or(0);
}

// Another process may get there first.
void migrate(Database& database) {
  database.begin_writing();
  if (version_of(database) == 1) {
    database.run_script(from_format_1());
    database.run_script("PRAGMA user_version = 2");
  }
  database.commit();
}

bool is_blank(Database& database) {
  return database.integer("SELECT count(*) FROM sqlite_schema") == 0 && version_of(database) == 0;
}

}  // namespace

void create_tables(Database& database) {
  database.run_script("PRAGMA journal_mode = WAL");
  database.run_script(fmt::format(
      "BEGIN IMMEDIATE; {} {} PRAGMA application_id = {}; PRAGMA user_version = {}; COMMIT", tables,
      from_format_1(), application_id, store_format_version));
}

void prepare_schema(Database& database, OwnerLocks& locks) {
  if (is_blank(database)) {
    locks.lock_creation();
    if (is_blank(database)) {
      // Pruning can then make the file smaller.
      database.run_script("PRAGMA auto_vacuum = INCREMENTAL");
      create_tables(database);
    }
    locks.unlock_creation();
  }

  const bool is_older = needs_preparing(database);

  // A backup may have been made in another journal mode. The disk is synced by Store::sync.
  database.run_script("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");

  // Otherwise each statement of a large transaction writes the pages that it changes to a
  // temporary file.
  database.run_script("PRAGMA temp_store = MEMORY");

  if (is_older) {
    migrate(database);
  }
}

bool needs_preparing(Database& database) {
  if (is_blank(database)) {
    return true;
  }
  if (database.integer("PRAGMA application_id") != application_id) {
    database.fail("this is a database of some other program, not a job store");
  }

  const std::int64_t version = version_of(database);
  if (version > store_format_version) {
    database.fail(describe_newer_format(version));
  }
  return version < store_format_version;
}

void create_tables_of_format_1(Database& database) {
  database.run_script(fmt::format("{} PRAGMA user_version = 1", tables));
}

void prepare_copy(Database& database) {
  if (is_blank(database)) {
    create_tables(database);
  } else {
    migrate(database);
  }
  database.run_script("PRAGMA query_only = 1");
}

}  // namespace pwc::store
