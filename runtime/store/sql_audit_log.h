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
  UNIQUE (date, entry),
  UNIQUE (entry, date)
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
    read(dates.value_or(all_subjects), visit);
  }

  void for_each_about_names(const Visit& visit) override { read({no_date, no_date}, visit); }

  std::vector<AuditEntry> entries_before(std::int64_t number, std::int64_t count) override {
    auto rows = database_.query(
        "SELECT entry, time, user, host, account, action, request FROM pwc_audit"
        " WHERE entry < ? ORDER BY entry DESC LIMIT ?",
        number, count);

    std::vector<AuditEntry> entries;
    while (rows.next()) {
      entries.push_back({rows.integer(0), record_in(rows)});
    }
    return entries;
  }

  void read_subjects(AuditEntry& entry, std::optional<time::DateRange> dates) override {
    const time::DateRange range = dates.value_or(all_subjects);
    auto rows = database_.query(
        "SELECT date, subjects FROM pwc_audit_subjects WHERE entry = ? AND date BETWEEN ? AND ?",
        entry.number, range.first, range.last);

    while (rows.next()) {
      set_subjects(entry.record, rows.integer(0), rows.bytes(1));
    }
  }

 private:
  // Names of jobs and products are filed under this date.
  static constexpr time::Day no_date = all_dates.first - 1;
  static constexpr time::DateRange all_subjects{no_date, all_dates.last};

  // The row begins with the columns of pwc_audit.
  template <class Rows>
  static AuditRecord record_in(Rows& rows) {
    return {.time = Time(Duration(rows.integer(1))),
            .actor = {rows.bytes(2), rows.bytes(3), rows.bytes(4)},
            .action = rows.bytes(5),
            .request = rows.bytes(6)};
  }

  static void set_subjects(AuditRecord& record, time::Day date, const std::string& subjects) {
    std::vector<std::string> names = absl::StrSplit(subjects, '\0');
    (date == no_date ? record.names : record.runs[date]) = std::move(names);
  }

  void add_subjects(std::int64_t entry, time::Day date, const std::vector<std::string>& names) {
    const std::string subjects = absl::StrJoin(names, std::string(1, '\0'));
    database_.run("INSERT INTO pwc_audit_subjects VALUES (NULL, ?, ?, ?)", entry, date,
                  Blob{subjects});
  }

  void read(time::DateRange dates, const Visit& visit) {
    auto rows = database_.query(
        "SELECT entry, time, user, host, account, action, request, date, subjects"
        " FROM pwc_audit_subjects JOIN pwc_audit USING (entry)"
        " WHERE date BETWEEN ? AND ? ORDER BY part",
        dates.first, dates.last);

    for (bool has_row = rows.next(); has_row;) {
      const std::int64_t entry = rows.integer(0);
      AuditRecord record = record_in(rows);

      for (; has_row && rows.integer(0) == entry; has_row = rows.next()) {
        set_subjects(record, rows.integer(7), rows.bytes(8));
      }
      visit(record);
    }
  }

  Database& database_;
};

}  // namespace pwc::store
