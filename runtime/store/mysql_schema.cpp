#include "runtime/store/mysql_schema.h"

#include <fmt/core.h>

#include "runtime/store/migrations.h"
#include "runtime/store/portable_tables.h"

namespace pwc::store {
namespace {

// docs/formats.md describes the columns. Text is binary, since collations ignore case and trailing
// spaces. MySQL commits each CREATE by itself, so pwc_store comes last and marks the store as
// whole. A new store is one of format 1 with every migration applied.
constexpr const char* mysql_tables = R"(
CREATE TABLE IF NOT EXISTS pwc_plans (
  plan BIGINT PRIMARY KEY AUTO_INCREMENT,
  file LONGBLOB NOT NULL
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS pwc_jobs (
  job BIGINT PRIMARY KEY AUTO_INCREMENT,
  name VARBINARY(3000) NOT NULL UNIQUE,
  plan BIGINT NOT NULL,
  first_date INT,
  tick_since INT,
  tick_next INT
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC;

CREATE TABLE IF NOT EXISTS pwc_runs (
  run BIGINT PRIMARY KEY AUTO_INCREMENT,
  slot BIGINT NOT NULL,
  name VARBINARY(3000) NOT NULL,
  id VARBINARY(3100),
  job BIGINT NOT NULL,
  date INT NOT NULL,
  revision BIGINT NOT NULL,
  state TINYINT NOT NULL,
  is_requested BOOLEAN NOT NULL,
  attempt INT NOT NULL,
  failures INT NOT NULL,
  owner BIGINT NOT NULL,
  created BIGINT,
  retry_at BIGINT,
  started BIGINT,
  finished BIGINT,
  note LONGBLOB NOT NULL,
  command LONGBLOB NOT NULL,
  first_attempt INT NOT NULL,
  host VARBINARY(1024) NOT NULL,
  folder VARBINARY(4096) NOT NULL,
  priority BIGINT,
  next_state TINYINT,
  UNIQUE runs_by_key (slot, name),
  INDEX runs_by_date (date),
  INDEX runs_by_revision (revision),
  INDEX runs_by_state (state)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC;

CREATE TABLE IF NOT EXISTS pwc_steps (
  step BIGINT PRIMARY KEY AUTO_INCREMENT,
  run BIGINT NOT NULL,
  path VARBINARY(3000) NOT NULL,
  state TINYINT NOT NULL,
  attempt INT NOT NULL,
  failures INT NOT NULL,
  started BIGINT,
  finished BIGINT,
  code LONGBLOB NOT NULL,
  note LONGBLOB NOT NULL,
  command LONGBLOB NOT NULL,
  data LONGBLOB NOT NULL,
  UNIQUE steps_by_run (run, path)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC;

CREATE TABLE IF NOT EXISTS pwc_leases (
  owner BIGINT PRIMARY KEY,
  renewed BIGINT NOT NULL,
  duration BIGINT NOT NULL
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS pwc_store (
  store TINYINT PRIMARY KEY,
  format INT NOT NULL,
  revision BIGINT NOT NULL,
  edition BIGINT NOT NULL,
  pruned_before INT
) ENGINE = InnoDB;

INSERT IGNORE INTO pwc_store VALUES (1, 1, 0, 0, NULL))";

constexpr const char* mysql_tables_of_format_2 = R"(
CREATE TABLE IF NOT EXISTS pwc_projects (
  project BIGINT PRIMARY KEY,
  name VARBINARY(1024) NOT NULL,
  plan BIGINT NOT NULL,
  host VARBINARY(1024) NOT NULL,
  path BLOB NOT NULL,
  former_plan_hash BIGINT NOT NULL,
  turns INT NOT NULL,
  first_date INT NOT NULL,
  first_time BIGINT,
  since_date INT,
  since_time BIGINT,
  next_date INT,
  last_tick BIGINT
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS pwc_removals (
  day INT PRIMARY KEY,
  hashes LONGBLOB NOT NULL
) ENGINE = InnoDB)";

constexpr const char* mysql_job_columns_of_format_2 = R"(
ALTER TABLE pwc_jobs
  ADD COLUMN project BIGINT NOT NULL DEFAULT 0,
  ADD COLUMN part VARBINARY(3000) NOT NULL DEFAULT '',
  ADD COLUMN first_time BIGINT,
  ADD COLUMN is_ticked BOOLEAN NOT NULL DEFAULT 0,
  ADD COLUMN joined BIGINT,
  ADD COLUMN last_date INT,
  ADD COLUMN is_paused BOOLEAN NOT NULL DEFAULT 0)";

constexpr const char* mysql_run_columns_of_format_2 = R"(
ALTER TABLE pwc_runs
  ADD COLUMN is_from_tick BOOLEAN NOT NULL DEFAULT 0,
  ADD COLUMN entered BIGINT,
  ADD COLUMN is_stopping BOOLEAN NOT NULL DEFAULT 0,
  ADD COLUMN gives_way BOOLEAN NOT NULL DEFAULT 0,
  ADD COLUMN arrived BIGINT,
  ADD COLUMN is_marked BOOLEAN NOT NULL DEFAULT 0,
  ADD COLUMN noted BIGINT)";

constexpr Dialect mysql_dialect{.serial = "BIGINT PRIMARY KEY AUTO_INCREMENT",
                                .name = "VARBINARY(3000)",
                                .text = "LONGBLOB",
                                .blob = "LONGBLOB",
                                .numbered = "ENGINE = InnoDB",
                                .keyed = "ENGINE = InnoDB ROW_FORMAT = DYNAMIC"};

// A migration that was cut off is begun again, so each of its statements may find its work done.
void migrate_from_format_1(Connection& connection) {
  const auto has_column = [&](std::string_view table, std::string_view column) {
    return connection.query(fmt::format("SHOW COLUMNS FROM {} LIKE '{}'", table, column)).next();
  };

  connection.run(mysql_tables_of_format_2);
  connection.run(portable_tables(mysql_dialect));
  if (!has_column("pwc_runs", "is_from_tick")) {
    connection.run(mysql_run_columns_of_format_2);
  }
  if (!has_column("pwc_jobs", "project")) {
    connection.run(mysql_job_columns_of_format_2);
  }

  if (has_column("pwc_jobs", "tick_next")) {
    connection.run(PWC_FILL_PROJECTS);
    connection.run("ALTER TABLE pwc_jobs DROP COLUMN tick_since, DROP COLUMN tick_next");
  }
  connection.run("UPDATE pwc_store SET format = 2");
}

}  // namespace

std::optional<std::int64_t> format_of(Connection& connection) {
  const bool has_table = connection.query("SHOW TABLES LIKE 'pwc\\_store'").next();
  return has_table ? connection.integer("SELECT format FROM pwc_store") : std::nullopt;
}

void prepare_schema(Connection& connection) {
  std::optional<std::int64_t> format = format_of(connection);

  // Workers that start together take turns, and the later ones find nothing left to do.
  if (format < store_format_version) {
    connection.run("DO GET_LOCK('pwc_schema', ?)", lock_wait_seconds);
    if (!format_of(connection)) {
      connection.run(mysql_tables);
    }
    if (format_of(connection) == 1) {
      migrate_from_format_1(connection);
    }
    connection.run("DO RELEASE_LOCK('pwc_schema')");
    format = format_of(connection);
  }

  if (format > store_format_version) {
    connection.fail(describe_newer_format(format.value_or(0)));
  }
}

}  // namespace pwc::store
