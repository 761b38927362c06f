#include "runtime/store/sqlite_schema.h"

#include <fmt/core.h>

namespace pwc::store {
namespace {

// "PWCS".
constexpr std::int64_t application_id = 0x50574353;

// docs/formats.md describes the columns.
constexpr const char* tables = R"(
CREATE TABLE plans (
  plan INTEGER PRIMARY KEY,
  file BLOB NOT NULL
);

CREATE TABLE jobs (
  job INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  plan INTEGER NOT NULL REFERENCES plans,
  first_date INTEGER,
  tick_since INTEGER,
  tick_next INTEGER
);

CREATE TABLE runs (
  run INTEGER PRIMARY KEY AUTOINCREMENT,
  slot INTEGER NOT NULL,
  name TEXT NOT NULL,
  id TEXT,
  job INTEGER NOT NULL REFERENCES jobs,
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
  first_attempt INTEGER NOT NULL DEFAULT 0,
  UNIQUE (slot, name)
);
CREATE INDEX runs_by_date ON runs (date);
CREATE INDEX runs_by_revision ON runs (revision);
CREATE INDEX unfinished_runs ON runs (state) WHERE state <= 1;

CREATE TABLE steps (
  step INTEGER PRIMARY KEY,
  run INTEGER NOT NULL REFERENCES runs,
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

CREATE TABLE pruning (
  before_date INTEGER,
  revision INTEGER NOT NULL
);
INSERT INTO pruning VALUES (NULL, 0);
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
    database.fail(fmt::format(
        "the store has format {}, which is newer than format {} that this release reads; "
        "upgrade pwc",
        version, store_format_version));
  }

  // A backup may have been made in another journal mode. The disk is synced by Store::sync.
  database.run_script("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");
}

}  // namespace pwc::store
