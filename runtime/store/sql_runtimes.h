#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "runtime/store/runtimes.h"
#include "runtime/store/sql_rows.h"

namespace pwc::store {

inline constexpr std::string_view runtime_tables = R"(
CREATE TABLE IF NOT EXISTS pwc_runtimes (
  runtime INT NOT NULL PRIMARY KEY,
  kind TINYINT NOT NULL,
  host {text} NOT NULL,
  name {text} NOT NULL,
  project BIGINT NOT NULL,
  owner BIGINT NOT NULL,
  slots BIGINT NOT NULL,
  seen BIGINT NOT NULL
) {keyed})";

template <class Database>
class SqlRuntimes final : public Runtimes {
 public:
  explicit SqlRuntimes(Database& database) : database_(database) {}

  std::vector<RuntimeRecord> all() override {
    auto rows = database_.query(
        "SELECT kind, host, name, project, owner, slots, seen FROM pwc_runtimes ORDER BY runtime");

    std::vector<RuntimeRecord> runtimes;
    while (rows.next()) {
      RowReader columns(database_, rows);
      runtimes.push_back({static_cast<RuntimeRecord::Kind>(columns.integer()), columns.bytes(),
                          columns.bytes(), ProjectId{columns.integer()}, Owner{columns.integer()},
                          columns.integer(), Time(Duration(columns.integer()))});
    }
    return runtimes;
  }

  void set(std::span<const RuntimeRecord> runtimes) override {
    database_.run("DELETE FROM pwc_runtimes");

    int number = 0;
    for (const RuntimeRecord& runtime : runtimes) {
      database_.run("INSERT INTO pwc_runtimes VALUES (?, ?, ?, ?, ?, ?, ?, ?)", ++number,
                    runtime.kind, runtime.host, runtime.name, runtime.project, runtime.owner,
                    runtime.slots, runtime.seen);
    }
  }

 private:
  Database& database_;
};

}  // namespace pwc::store
