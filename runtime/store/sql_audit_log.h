#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "runtime/store/audit_log.h"
#include "runtime/store/sql_rows.h"
#include "runtime/store/sql_values.h"

namespace pwc::store {

inline constexpr std::string_view audit_tables = R"(
CREATE TABLE IF NOT EXISTS pwc_audit (
  entry {serial},
  time BIGINT NOT NULL,
  user {text} NOT NULL,
  host {text} NOT NULL,
  action {text} NOT NULL,
  request {text} NOT NULL,
  subjects {blob} NOT NULL
) {numbered})";

template <class Database>
class SqlAuditLog final : public AuditLog {
 public:
  explicit SqlAuditLog(Database& database) : database_(database) {}

  void add(const AuditRecord& record) override {
    const std::string subjects = absl::StrJoin(record.subjects, std::string(1, '\0'));
    database_.run("INSERT INTO pwc_audit VALUES (NULL, ?, ?, ?, ?, ?, ?)", record.time, record.user,
                  record.host, record.action, record.request, Blob{subjects});
  }

  std::vector<AuditRecord> all() override {
    auto rows = database_.query(
        "SELECT time, user, host, action, request, subjects FROM pwc_audit ORDER BY entry");

    std::vector<AuditRecord> records;
    while (rows.next()) {
      RowReader columns(database_, rows);
      records.push_back({Time(Duration(columns.integer())), columns.bytes(), columns.bytes(),
                         columns.bytes(), columns.bytes(),
                         absl::StrSplit(columns.bytes(), '\0', absl::SkipEmpty())});
    }
    return records;
  }

 private:
  Database& database_;
};

}  // namespace pwc::store
