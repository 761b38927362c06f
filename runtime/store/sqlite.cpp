#include "runtime/store/sqlite.h"

#include <cerrno>
#include <cstring>
#include <utility>

#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_replace.h>
#include <endian.h>
#include <fmt/core.h>
#include <sqlite3.h>

namespace pwc::store {
namespace {

// The log's index is mapped in regions of this size.
constexpr int region_bytes = 32'768;

bool is_lack_of_room(sqlite3* handle, int code) {
  const int system_error = sqlite3_system_errno(handle);
  const bool is_of_system = (code & 0xff) == SQLITE_IOERR || (code & 0xff) == SQLITE_CANTOPEN;
  return code == SQLITE_FULL ||
         (is_of_system && (system_error == ENOSPC || system_error == EDQUOT));
}

std::string explain(sqlite3* handle, int code) {
  if (is_lack_of_room(handle, code)) {
    return "cannot write the store: the disk is full; free some space, as `pwc-run prune` does";
  }

  const char* message = sqlite3_errstr(code);
  const int system_error = sqlite3_system_errno(handle);

  switch (code & 0xff) {
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
      return describe_lock_timeout();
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
  return database_.step(statement_);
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

Database::Database(const std::string& path) : name_(path) {
  open(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
}

Database::Database(Unopened unopened) : name_(std::move(unopened.name)) {}

Database::~Database() {
  close();
}

void Database::open(const std::string& name, int flags) {
  const int code = sqlite3_open_v2(name.c_str(), &handle_, flags | SQLITE_OPEN_NOMUTEX, nullptr);

  if (code != SQLITE_OK) {
    const std::string problem = explain(handle_, code);
    close();
    fail(problem);
  }
  sqlite3_busy_timeout(handle_, lock_wait_seconds * 1000);
}

void Database::open_for_writing(const std::filesystem::path& path) {
  open(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
  sqlite3_wal_autocheckpoint(handle_, 0);
}

void Database::open_for_reading(const std::filesystem::path& path, View view) {
  const char* parameter = view == View::FileAlone  ? "immutable=1"
                          : view == View::OwnIndex ? "vfs=unix-none"
                                                   : "readonly_shm=1";
  const std::string escaped =
      absl::StrReplaceAll(path.string(), {{"%", "%25"}, {"?", "%3F"}, {"#", "%23"}});

  open(fmt::format("file://{}?{}", escaped, parameter), SQLITE_OPEN_READONLY | SQLITE_OPEN_URI);
  leave_untouched();
  if (view == View::OwnIndex) {
    run_script("PRAGMA locking_mode = EXCLUSIVE");
  }
}

void Database::open_temporary() {
  open("", SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
}

void Database::move_to_temporary_copy() {
  Database copy(Unopened{name_});
  copy.open_temporary();

  sqlite3_backup* backup = sqlite3_backup_init(copy.handle_, "main", handle_, "main");
  if (backup == nullptr) {
    copy.check(sqlite3_errcode(copy.handle_));
  }
  sqlite3_backup_step(backup, -1);
  copy.check(sqlite3_backup_finish(backup));

  close();
  std::swap(handle_, copy.handle_);
}

void Database::close() noexcept {
  for (const auto& [sql, statement] : std::exchange(statements_, {})) {
    sqlite3_finalize(statement);
  }
  sqlite3_close(std::exchange(handle_, nullptr));
  is_snapshot_ = false;
}

void Database::tell_manager(void (FileManager::*event)()) {
  if (manager_ != nullptr && !std::exchange(is_manager_at_work_, true)) {
    const absl::Cleanup done = [this] { is_manager_at_work_ = false; };
    (manager_->*event)();
  }
}

void Database::prepare_for_use() {
  if (!is_open() || (sqlite3_get_autocommit(handle_) != 0 &&
                     sqlite3_txn_state(handle_, nullptr) == SQLITE_TXN_NONE)) {
    tell_manager(&FileManager::before_use);
  }
}

bool Database::step(sqlite3_stmt* statement) {
  const int code = sqlite3_step(statement);

  int pages_read = 0;
  int most = 0;
  sqlite3_db_status(handle_, SQLITE_DBSTATUS_CACHE_MISS, &pages_read, &most, /*resetFlg=*/1);
  if (pages_read > 0) {
    tell_manager(&FileManager::after_reading);
  }

  check(code);
  return code == SQLITE_ROW;
}

sqlite3_stmt* Database::statement(const char* sql) {
  prepare_for_use();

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

// A reader that may not write the index has to wait until a writer has built it.
bool Database::try_to_begin_snapshot() {
  const int code = sqlite3_exec(handle_, "BEGIN; PRAGMA user_version", nullptr, nullptr, nullptr);
  if (code == SQLITE_READONLY) {
    return false;
  }

  check(code);
  is_snapshot_ = true;
  return true;
}

void Database::begin_reading() {
  if (!is_snapshot_) {
    run("BEGIN");
  }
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

void Database::commit() {
  if (!is_snapshot_) {
    run("COMMIT");
    tell_manager(&FileManager::after_commit);
  }
}

// This fails, harmlessly, when an error has ended the transaction already.
void Database::rollback() noexcept {
  if (is_open() && !is_snapshot_) {
    sqlite3_exec(handle_, "ROLLBACK", nullptr, nullptr, nullptr);
  }
}

void Database::sync_log() {
  prepare_for_use();

  if (sqlite3_file* opened = log()) {
    check(opened->pMethods->xSync(opened, SQLITE_SYNC_NORMAL));
  }
}

bool Database::checkpoint() {
  int frames = 0;
  int moved = 0;
  const int code =
      sqlite3_wal_checkpoint_v2(handle_, "main", SQLITE_CHECKPOINT_PASSIVE, &frames, &moved);
  return code == SQLITE_OK && moved == frames;
}

void Database::leave_untouched() {
  if (is_open()) {
    sqlite3_db_config(handle_, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  }
}

sqlite3_file* Database::file() {
  sqlite3_file* opened = nullptr;
  check(sqlite3_file_control(handle_, "main", SQLITE_FCNTL_FILE_POINTER, &opened));
  return opened;
}

sqlite3_file* Database::log() {
  sqlite3_file* opened = nullptr;
  check(sqlite3_file_control(handle_, "main", SQLITE_FCNTL_JOURNAL_POINTER, &opened));
  return opened != nullptr && opened->pMethods != nullptr ? opened : nullptr;
}

bool Database::try_to_share_file() {
  const int code = file()->pMethods->xLock(file(), SQLITE_LOCK_SHARED);
  if (code != SQLITE_BUSY) {
    check(code);
  }
  return code == SQLITE_OK;
}

std::int64_t Database::file_size() {
  sqlite3_int64 size = 0;
  check(file()->pMethods->xFileSize(file(), &size));
  return size;
}

// What lies beyond the file's end is zeros.
std::string Database::read_file(std::int64_t offset, std::int64_t size) {
  std::string bytes(size, '\0');
  const int code = file()->pMethods->xRead(file(), bytes.data(), static_cast<int>(size), offset);
  if (code != SQLITE_IOERR_SHORT_READ) {
    check(code);
  }
  return bytes;
}

// https://sqlite.org/walformat.html has the header, which is of 32-bit words.
std::optional<LogPosition> Database::log_position() {
  volatile void* region = nullptr;
  if (log() != nullptr) {
    file()->pMethods->xShmMap(file(), 0, region_bytes, /*extends=*/0, &region);
  }
  if (region == nullptr) {
    return std::nullopt;
  }

  const auto word_at = [&](int offset) -> std::uint32_t {
    file()->pMethods->xShmBarrier(file());
    return static_cast<volatile std::uint32_t*>(region)[offset / 4];
  };
  return LogPosition{.salt = std::uint64_t{word_at(32)} << 32 | word_at(36),
                     .frames = word_at(16),
                     .frames_moved = word_at(96),
                     .frames_tried = word_at(128)};
}

bool Database::is_index_read_only() {
  volatile void* region = nullptr;
  return log() != nullptr &&
         (file()->pMethods->xShmMap(file(), 0, region_bytes, /*extends=*/0, &region) & 0xff) ==
             SQLITE_READONLY;
}

// https://sqlite.org/fileformat2.html#walformat has the layout.
std::vector<LogFrame> Database::log_frames() {
  constexpr std::int64_t log_header_bytes = 32;
  constexpr std::int64_t frame_header_bytes = 24;

  // The log may start over meanwhile, and its words are then zeros.
  const auto word_at = [this](std::int64_t offset) {
    std::uint32_t word = 0;
    if (const int code = log()->pMethods->xRead(log(), &word, sizeof word, offset);
        code != SQLITE_IOERR_SHORT_READ) {
      check(code);
    }
    return be32toh(word);
  };

  std::vector<LogFrame> frames(log_position().value_or(LogPosition()).frames);
  const std::int64_t page_bytes = frames.empty() ? 0 : word_at(8);

  std::int64_t offset = log_header_bytes;
  for (LogFrame& frame : frames) {
    frame = {.page = word_at(offset), .pages_after_commit = word_at(offset + 4)};
    offset += frame_header_bytes + page_bytes;
  }
  return frames;
}

void Database::empty_log() {
  if (sqlite3_file* opened = log()) {
    check(opened->pMethods->xTruncate(opened, 0));
  }
}

bool Database::is_log_cut_short() {
  sqlite3_file* opened = log();
  if (opened == nullptr || log_position().value_or(LogPosition()).frames == 0) {
    return false;
  }

  sqlite3_int64 size = 0;
  check(opened->pMethods->xFileSize(opened, &size));
  return size == 0;
}

void Database::check(int code) const {
  if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE) {
    return;
  }

  const std::string message = fmt::format("{}: {}", name_, explain(handle_, code));
  const bool is_full = is_lack_of_room(handle_, code);

  if (code == SQLITE_BUSY || (is_full && manager_ != nullptr && manager_->make_room())) {
    throw StoreUnavailable(message);
  }
  if (is_full) {
    throw DiskFull(message);
  }
  throw StoreError(message);
}

void Database::fail(std::string_view problem) const {
  throw StoreError(fmt::format("{}: {}", name_, problem));
}

}  // namespace pwc::store
