#include "runtime/store/sqlite_schema.h"

#include <fmt/core.h>

#include "runtime/store/store.h"

namespace pwc::store {
namespace {

// "PWCS".
constexpr std::int64_t application_id = 0x50574353;

// docs/formats.md describes the columns.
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

bool is_blank(Database& database) {
  return database.integer("SELECT count(*) FROM sqlite_schema") == 0 &&
         database.integer("PRAGMA user_version") == 0;
}

void create_tables(Database& database) {
  database.run_script("PRAGMA journal_mode = WAL");
  database.run_script(fmt::format(
      "BEGIN IMMEDIATE; {} PRAGMA application_id = {}; PRAGMA user_version = {}; COMMIT", tables,
      application_id, store_format_version));
}

}  // namespace

void prepare_schema(Database& database, OwnerLocks& locks) {
  if (is_blank(database)) {
    locks.lock_creation();
    if (is_blank(database)) {
      create_tables(database);
    }
    locks.unlock_creation();
  }

  if (database.integer("PRAGMA application_id") != application_id) {
    database.fail("this is a database of some other program, not a job store");
  }

  const std::int64_t version = database.integer("PRAGMA user_version").value_or(0);
  if (version > store_format_version) {
    database.fail(describe_newer_format(version));
  }

  // A backup may have been made in another journal mode. The disk is synced by Store::sync.
  database.run_script("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");

  // Otherwise each statement of a large transaction writes the pages that it changes to a
  // temporary file.
  database.run_script("PRAGMA temp_store = MEMORY");
}

}  // namespace pwc::store
