// A thin layer over SQLite that turns its failures into StoreError.

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>

#include "runtime/store/sql_values.h"

struct sqlite3;
struct sqlite3_stmt;

namespace pwc::store {

class Database;

// One execution of a statement.
class Query {
 public:
  template <class... Values>
  Query(Database& database, sqlite3_stmt* statement, const Values&... values)
      : database_(database), statement_(statement) {
    (bind(sql_value(values)), ...);
  }

  Query(const Query&) = delete;
  Query& operator=(const Query&) = delete;
  ~Query();

  // Moves to the next row, if there is one.
  bool next();

  std::int64_t integer(int column) const;
  std::optional<std::int64_t> optional_integer(int column) const;

  // Null is empty.
  std::string bytes(int column) const;

 private:
  void bind(const SqlValue& value);

  Database& database_;
  sqlite3_stmt* statement_;
  int bound_ = 0;
};

class Database {
 public:
  // Creates the file if there is none.
  explicit Database(std::string path);

  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database();

  // `sql` is a constant, and is compiled once. Text values must outlive the query.
  template <class... Values>
  Query query(const char* sql, const Values&... values) {
    return Query(*this, statement(sql), values...);
  }

  // Gives the number of rows changed.
  template <class... Values>
  std::int64_t run(const char* sql, const Values&... values) {
    query(sql, values...).next();
    return changes();
  }

  // Runs an INSERT or REPLACE with the tuple that `values_of` gives for each item.
  template <class Items, class ValuesOf>
  void run_for_each(const char* sql, const Items& items, ValuesOf values_of) {
    for (const auto& item : items) {
      std::apply([&](const auto&... values) { query(sql, values...).next(); }, values_of(item));
    }
  }

  // The first value of the first row, unless there is none or it is null.
  template <class... Values>
  std::optional<std::int64_t> integer(const char* sql, const Values&... values) {
    Query rows = query(sql, values...);
    return rows.next() ? rows.optional_integer(0) : std::nullopt;
  }

  void run_script(const std::string& sql);

  void begin_reading() { run("BEGIN"); }

  void begin_writing() { run("BEGIN IMMEDIATE"); }

  bool try_begin_writing();

  void commit() { run("COMMIT"); }

  void rollback() noexcept;

  // Puts on the disk what any process has committed.
  void sync_log();

  // Closing would otherwise move the write-ahead log into the file.
  void leave_untouched();

  // Throws unless `code` is a success.
  void check(int code) const;
  [[noreturn]] void fail(std::string_view problem) const;

 private:
  sqlite3_stmt* statement(const char* sql);
  std::int64_t changes() const;

  std::string path_;
  sqlite3* handle_ = nullptr;
  std::map<const char*, sqlite3_stmt*> statements_;
};

}  // namespace pwc::store
