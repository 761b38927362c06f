#pragma once

#include <string_view>
#include <vector>

#include "runtime/store/attempt_log.h"
#include "runtime/store/sql_rows.h"

namespace pwc::store {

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
  PRIMARY KEY (run, attempt)
) {keyed})";

template <class Database>
class SqlAttemptLog final : public AttemptLog {
 public:
  explicit SqlAttemptLog(Database& database) : database_(database) {}

  void add(RowId row, const AttemptRecord& attempt) override {
    database_.run("REPLACE INTO pwc_attempts VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row, attempt.attempt,
                  attempt.state, attempt.started, attempt.finished, attempt.host, attempt.note,
                  attempt.work);
  }

  std::vector<AttemptRecord> of(RowId row) override {
    auto rows = database_.query(
        "SELECT attempt, state, started, finished, host, note, work FROM pwc_attempts"
        " WHERE run = ? ORDER BY attempt",
        row);

    std::vector<AttemptRecord> attempts;
    while (rows.next()) {
      RowReader columns(database_, rows);
      attempts.push_back({columns.count(), columns.state(), columns.time(), columns.time(),
                          columns.bytes(), columns.bytes(), columns.optional_integer()});
    }
    return attempts;
  }

 private:
  Database& database_;
};

}  // namespace pwc::store
