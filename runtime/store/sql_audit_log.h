#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "runtime/store/audit_log.h"
#include "runtime/store/sql_rows.h"
#include "runtime/store/sql_values.h"

namespace pwc::store {

// An entry has a row of subjects for each date, so that no statement grows with the range of a
// rerun, and a question about some dates reads no others.
inline constexpr std::string_view audit_tables = R"(
CREATE TABLE IF NOT EXISTS pwc_audit (
  entry {serial},
  time BIGINT NOT NULL,
  user {text} NOT NULL,
  host {text} NOT NULL,
  account {text} NOT NULL,
  action {text} NOT NULL,
  request {text} NOT NULL
) {numbered};

CREATE TABLE IF NOT EXISTS pwc_audit_subjects (
  part {serial},
  entry BIGINT NOT NULL,
  date INT NOT NULL,
  subjects {blob} NOT NULL,
  UNIQUE (date, entry)
) {numbered})";

template <class Database>
class SqlAuditLog final : public AuditLog {
 public:
  explicit SqlAuditLog(Database& database) : database_(database) {}

  void add(const AuditRecord& record) override {
    if (record.runs.empty() && record.names.empty()) {
      return;
    }

    database_.run("INSERT INTO pwc_audit VALUES (NULL, ?, ?, ?, ?, ?, ?)", record.time,
                  record.actor.user, record.actor.host, record.actor.account, record.action,
                  record.request);
    const std::int64_t entry = database_.integer("SELECT max(entry) FROM pwc_audit").value_or(0);

    if (!record.names.empty()) {
      add_subjects(entry, no_date, record.names);
    }
    for (const auto& [date, ids] : record.runs) {
      add_subjects(entry, date, ids);
    }
  }

  void for_each(std::optional<time::DateRange> dates, const Visit& visit) override {
    read(dates.value_or(time::DateRange{no_date, all_dates.last}), visit);
  }

  void for_each_about_names(const Visit& visit) override { read({no_date, no_date}, visit); }

 private:
  // Names of jobs and products are filed under this date.
  static constexpr time::Day no_date = all_dates.first - 1;

  void add_subjects(std::int64_t entry, time::Day date, const std::vector<std::string>& names) {
    const std::string subjects = absl::StrJoin(names, std::string(1, '\0'));
    database_.run("INSERT INTO pwc_audit_subjects VALUES (NULL, ?, ?, ?)", entry, date,
                  Blob{subjects});
  }

  void read(time::DateRange dates, const Visit& visit) {
    auto rows = database_.query(
        "SELECT entry, date, subjects, time, user, host, account, action, request"
        " FROM pwc_audit_subjects JOIN pwc_audit USING (entry)"
        " WHERE date BETWEEN ? AND ? ORDER BY part",
        dates.first, dates.last);

    for (bool has_row = rows.next(); has_row;) {
      const std::int64_t entry = rows.integer(0);
      AuditRecord record{.time = Time(Duration(rows.integer(3))),
                         .actor = {rows.bytes(4), rows.bytes(5), rows.bytes(6)},
                         .action = rows.bytes(7),
                         .request = rows.bytes(8)};

      for (; has_row && rows.integer(0) == entry; has_row = rows.next()) {
        const time::Day date = rows.integer(1);
        std::vector<std::string> names = absl::StrSplit(rows.bytes(2), '\0');
        (date == no_date ? record.names : record.runs[date]) = std::move(names);
      }
      visit(record);
    }
  }

  Database& database_;
};

}  // namespace pwc::store
