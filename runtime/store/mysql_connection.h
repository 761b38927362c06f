// This thin layer over a connection to MySQL has the shape of the one over SQLite.

#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "runtime/store/address.h"
#include "runtime/store/clocks.h"
#include "runtime/store/sql_values.h"

struct st_mysql;
struct st_mysql_res;

namespace pwc::store {

// The account lacks a right that the statement needs.
class RightMissing : public StoreError {
 public:
  using StoreError::StoreError;
};

// The rows are a whole answer of the server.
class Rows {
 public:
  explicit Rows(st_mysql_res* result = nullptr) : result_(result) {}

  // Each call moves to the next row, if there is one.
  bool next();

  bool is_null(int column) const { return row_[column] == nullptr; }

  // Null is 0, or empty.
  std::int64_t integer(int column) const { return optional_integer(column).value_or(0); }

  std::string bytes(int column) const;

  std::optional<std::int64_t> optional_integer(int column) const;

 private:
  struct Free {
    void operator()(st_mysql_res* result) const;
  };

  std::unique_ptr<st_mysql_res, Free> result_;
  char** row_ = nullptr;
  unsigned long* lengths_ = nullptr;
};

// `sql` is added to the text with the values in place of its question marks. Text goes in
// hexadecimal, which means the same under every character set and SQL mode.
void append_sql(std::string& text, std::string_view sql, std::initializer_list<SqlValue> values);

// Any error ends the connection, and with it the transaction. It is made again for the next
// statement that is outside that transaction.
class Connection {
 public:
  // `patience` is how long the server may stay silent.
  explicit Connection(Server server,
                      Duration patience = std::chrono::seconds(2 * lock_wait_seconds));

  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  // If there are several statements, the last one's answer is returned.
  template <class... Values>
  Rows query(std::string_view sql, const Values&... values) {
    std::string text;
    append_sql(text, sql, {sql_value(values)...});
    return execute(text);
  }

  // The result is the number of rows that matched.
  template <class... Values>
  std::int64_t run(std::string_view sql, const Values&... values) {
    query(sql, values...);
    return matched_rows_;
  }

  // An INSERT or REPLACE gets the tuple that `values_of` gives for each item, many at a time.
  template <class Items, class ValuesOf>
  void run_for_each(std::string_view sql, const Items& items, ValuesOf values_of) {
    const std::string_view row = sql.substr(sql.rfind('('));
    const std::string_view start = sql.substr(0, sql.size() - row.size());

    std::string text;
    const auto append_row = [&](const auto&... values) {
      text += text.empty() ? start : ",";
      append_sql(text, row, {sql_value(values)...});
    };

    for (const auto& item : items) {
      std::apply(append_row, values_of(item));
      if (text.size() >= batch_bytes) {
        execute(std::exchange(text, {}));
      }
    }
    if (!text.empty()) {
      execute(text);
    }
  }

  // The result is the first value of the first row, unless there is none or it is null.
  template <class... Values>
  std::optional<std::int64_t> integer(std::string_view sql, const Values&... values) {
    Rows rows = query(sql, values...);
    return rows.next() ? rows.optional_integer(0) : std::nullopt;
  }

  void begin_reading();
  void begin_writing();
  bool try_begin_writing();
  void commit();
  void rollback() noexcept;

  // The time counts from the server's start, or from its return if the connection was ever lost.
  Duration time_in_service() const { return uptime() - in_service_since_; }

  [[noreturn]] void fail(std::string_view problem) const;

  // A statement with many rows gets about this long.
  static constexpr std::size_t batch_bytes = 256 << 10;

 private:
  void connect();
  void set_options();
  void start_session();
  bool lock_for_writing(std::string_view manner);
  Rows execute(const std::string& text);
  Rows send(std::string_view text);
  [[noreturn]] void fail_with_last_error();
  void disconnect() noexcept;

  Server server_;
  Duration patience_;
  st_mysql* handle_ = nullptr;
  bool is_in_transaction_ = false;
  std::int64_t matched_rows_ = 0;
  std::size_t max_statement_bytes_ = 0;

  bool was_connected_ = false;
  Duration in_service_since_{};
};

}  // namespace pwc::store
