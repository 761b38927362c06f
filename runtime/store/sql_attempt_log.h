#pragma once

#include <string_view>
#include <vector>

#include "runtime/store/attempt_log.h"
#include "runtime/store/sql_rows.h"
#include "runtime/store/sql_values.h"

namespace pwc::store {

// The pieces are not `keyed`, since SQLite would then give each long one a page to itself.
inline constexpr std::string_view attempt_tables = R"(
CREATE TABLE IF NOT EXISTS pwc_attempts (
  run BIGINT NOT NULL,
  attempt INT NOT NULL,
  state TINYINT NOT NULL,
  started BIGINT,
  finished BIGINT,
  host {text} NOT NULL,
  note {text} NOT NULL,
  work BIGINT,
  is_silent BOOLEAN NOT NULL DEFAULT 0,
  PRIMARY KEY (run, attempt)
) {keyed};

CREATE TABLE IF NOT EXISTS pwc_log_pieces (
  run BIGINT NOT NULL,
  attempt INT NOT NULL,
  name {name} NOT NULL,
  start BIGINT NOT NULL,
  size INT NOT NULL,
  has_failed BOOLEAN NOT NULL,
  data {blob} NOT NULL,
  PRIMARY KEY (run, attempt, name, start)
) {numbered})";

template <class Database>
class SqlAttemptLog final : public AttemptLog {
 public:
  explicit SqlAttemptLog(Database& database) : database_(database) {}

  void add(RowId row, const AttemptRecord& attempt) override {
    database_.run("REPLACE INTO pwc_attempts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row,
                  attempt.attempt, attempt.state, attempt.started, attempt.finished, attempt.host,
                  attempt.note, attempt.work, attempt.is_silent);
  }

  std::vector<AttemptRecord> of(RowId row) override {
    auto rows = database_.query(
        "SELECT attempt, state, started, finished, host, note, work, is_silent FROM pwc_attempts"
        " WHERE run = ? ORDER BY attempt",
        row);

    std::vector<AttemptRecord> attempts;
    while (rows.next()) {
      RowReader columns(database_, rows);
      attempts.push_back({columns.count(), columns.state(), columns.time(), columns.time(),
                          columns.bytes(), columns.bytes(), columns.optional_integer(),
                          columns.integer() != 0});
    }
    return attempts;
  }

  void add_piece(RowId row, std::int32_t attempt, const LogPiece& piece) override {
    const LogTail& tail = piece.tail;

    if (piece.replaces_until > 0) {
      database_.run(
          "DELETE FROM pwc_log_pieces WHERE run = ? AND attempt = ? AND name = ?"
          " AND start + size <= ?",
          row, attempt, tail.name, piece.replaces_until);
    }
    database_.run("REPLACE INTO pwc_log_pieces VALUES (?, ?, ?, ?, ?, ?, ?)", row, attempt,
                  tail.name, tail.start, tail.bytes.size(), tail.has_failed,
                  Blob{pack_piece(tail.bytes)});
  }

  std::vector<LogTail> tails(RowId row, std::int32_t attempt) override {
    auto rows = database_.query(
        "SELECT name, start, size, data, has_failed FROM pwc_log_pieces"
        " WHERE run = ? AND attempt = ? ORDER BY name, start",
        row, attempt);

    std::vector<LogTail> tails;
    while (rows.next()) {
      join_piece(tails, {rows.bytes(0), rows.integer(1),
                         unpack_piece(rows.bytes(3), rows.integer(2)), rows.integer(4) != 0});
    }
    return tails;
  }

  std::vector<time::Day> dates_with_tails(ProjectId project, time::Day before) override {
    auto rows = database_.query(
        "SELECT DISTINCT date FROM pwc_runs WHERE run IN (SELECT run FROM pwc_log_pieces)"
        " AND date + 0 < ? AND state <> 1 AND " PWC_OF_JOB("project") " = ?",
        before, project);

    std::vector<time::Day> dates;
    while (rows.next()) {
      dates.push_back(rows.integer(0));
    }
    return dates;
  }

  std::int64_t remove_tails(ProjectId project, time::Day date) override {
    return database_.run(
        "DELETE FROM pwc_log_pieces WHERE run IN (SELECT run FROM pwc_runs WHERE date = ?"
        " AND state <> 1 AND " PWC_OF_JOB("project") " = ?)",
        date, project);
  }

 private:
  Database& database_;
};

}  // namespace pwc::store
