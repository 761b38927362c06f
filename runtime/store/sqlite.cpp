#include "runtime/store/sqlite.h"

#include <cstring>
#include <utility>

#include <fmt/core.h>
#include <sqlite3.h>

#include "runtime/store/store.h"

namespace pwc::store {
namespace {

std::string explain(sqlite3* handle, int code) {
  const char* message = sqlite3_errstr(code);
  const int system_error = sqlite3_system_errno(handle);

  switch (code & 0xff) {
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
      return describe_lock_timeout();
    case SQLITE_FULL:
      return "cannot write the store: the disk is full; free some space and start again";
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
    case SQLITE_ERROR:
      return fmt::format("the store is damaged, or is no job store ({}); restore it from a backup",
                         sqlite3_errmsg(handle));
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
      return fmt::format(
          "cannot use the store: {}{}", message,
          system_error == 0 ? "" : fmt::format(" ({})", std::strerror(system_error)));
    default:
      return fmt::format("cannot use the store: {}", sqlite3_errmsg(handle));
  }
}

}  // namespace

Query::~Query() {
  sqlite3_reset(statement_);
}

bool Query::next() {
  const int code = sqlite3_step(statement_);
  database_.check(code);
  return code == SQLITE_ROW;
}

std::int64_t Query::integer(int column) const {
  return sqlite3_column_int64(statement_, column);
}

std::optional<std::int64_t> Query::optional_integer(int column) const {
  if (sqlite3_column_type(statement_, column) == SQLITE_NULL) {
    return std::nullopt;
  }
  return integer(column);
}

std::string Query::bytes(int column) const {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  return data == nullptr ? "" : std::string(data, sqlite3_column_bytes(statement_, column));
}

void Query::bind(const SqlValue& value) {
  ++bound_;

  if (const auto* number = std::get_if<std::int64_t>(&value)) {
    database_.check(sqlite3_bind_int64(statement_, bound_, *number));
  } else if (const auto* text = std::get_if<std::string_view>(&value)) {
    database_.check(sqlite3_bind_text64(statement_, bound_, text->empty() ? "" : text->data(),
                                        text->size(), SQLITE_STATIC, SQLITE_UTF8));
  } else if (const auto* blob = std::get_if<Blob>(&value)) {
    database_.check(sqlite3_bind_blob64(statement_, bound_,
                                        blob->bytes.empty() ? "" : blob->bytes.data(),
                                        blob->bytes.size(), SQLITE_STATIC));
  } else {
    database_.check(sqlite3_bind_null(statement_, bound_));
  }
}

Database::Database(std::string path) : path_(std::move(path)) {
  const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
  const int code = sqlite3_open_v2(path_.c_str(), &handle_, flags, nullptr);

  if (code != SQLITE_OK) {
    const std::string problem = explain(handle_, code);
    sqlite3_close(handle_);
    fail(problem);
  }
  sqlite3_busy_timeout(handle_, lock_wait_seconds * 1000);
}

Database::~Database() {
  for (const auto& [sql, statement] : statements_) {
    sqlite3_finalize(statement);
  }
  sqlite3_close(handle_);
}

sqlite3_stmt* Database::statement(const char* sql) {
  sqlite3_stmt*& compiled = statements_[sql];
  if (compiled == nullptr) {
    check(sqlite3_prepare_v3(handle_, sql, -1, SQLITE_PREPARE_PERSISTENT, &compiled, nullptr));
  }
  return compiled;
}

void Database::run_script(const std::string& sql) {
  check(sqlite3_exec(handle_, sql.c_str(), nullptr, nullptr, nullptr));
}

std::int64_t Database::changes() const {
  return sqlite3_changes(handle_);
}

bool Database::try_begin_writing() {
  sqlite3_stmt* begin = statement("BEGIN IMMEDIATE");

  sqlite3_busy_timeout(handle_, 0);
  const int code = sqlite3_step(begin);
  sqlite3_reset(begin);
  sqlite3_busy_timeout(handle_, lock_wait_seconds * 1000);

  if (code == SQLITE_BUSY) {
    return false;
  }
  check(code);
  return true;
}

// This fails, harmlessly, when an error has ended the transaction already.
void Database::rollback() noexcept {
  sqlite3_exec(handle_, "ROLLBACK", nullptr, nullptr, nullptr);
}

void Database::sync_log() {
  sqlite3_file* log = nullptr;
  check(sqlite3_file_control(handle_, "main", SQLITE_FCNTL_JOURNAL_POINTER, &log));

  if (log != nullptr && log->pMethods != nullptr) {
    check(log->pMethods->xSync(log, SQLITE_SYNC_NORMAL));
  }
}

void Database::leave_untouched() {
  sqlite3_db_config(handle_, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
}

void Database::check(int code) const {
  if (code == SQLITE_BUSY) {
    throw StoreUnavailable(fmt::format("{}: {}", path_, explain(handle_, code)));
  }
  if (code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE) {
    fail(explain(handle_, code));
  }
}

void Database::fail(std::string_view problem) const {
  throw StoreError(fmt::format("{}: {}", path_, problem));
}

}  // namespace pwc::store
