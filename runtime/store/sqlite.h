// This thin layer over SQLite turns its failures into StoreError.

#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "runtime/store/sql_values.h"
#include "runtime/store/store.h"

struct sqlite3;
struct sqlite3_file;
struct sqlite3_stmt;

namespace pwc::store {

class Database;

class DiskFull : public StoreError {
 public:
  using StoreError::StoreError;
};

// The position comes from the header of the index of the write-ahead log.
struct LogPosition {
  // It is drawn anew whenever the log starts over.
  std::uint64_t salt = 0;
  std::uint32_t frames = 0;

  // Checkpoints have moved so many frames into the file, and may have moved as many as they tried.
  std::uint32_t frames_moved = 0;
  std::uint32_t frames_tried = 0;

  bool is_settled() const { return frames_moved == frames_tried && frames_moved <= frames; }
};

// A frame is a page that the write-ahead log holds.
struct LogFrame {
  // The first page of a file has the number 1.
  std::uint32_t page = 0;

  // It is 0 unless the frame ends a transaction.
  std::uint32_t pages_after_commit = 0;
};

// A query is one execution of a statement.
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

  // Each call moves to the next row, if there is one.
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
  // A file manager opens a database, and looks after its files.
  class FileManager {
   public:
    virtual ~FileManager() = default;

    // No transaction or statement is under way, so it may close the database and open it again.
    virtual void before_use() {}

    virtual void after_commit() {}

    // A statement has read a page that was not in memory, and nobody has seen its row yet.
    virtual void after_reading() {}

    // The disk is full. The result says whether there is more room now.
    virtual bool make_room() { return false; }
  };

  struct Unopened {
    // The name is used in messages.
    std::string name;
  };

  // A view is what a reader takes the database to be.
  enum class View : std::uint8_t {
    // The reader has the file, with no log and no locks.
    FileAlone,

    // The reader has the file and its log, with an index in this process's memory, and no locks.
    OwnIndex,

    // The reader sees what writers see.
    SharedIndex,
  };

  // The file is created if there is none.
  explicit Database(const std::string& path);
  explicit Database(Unopened unopened);

  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database();

  // The paths are absolute. A writer's checkpoints are left to its file manager.
  void open_for_writing(const std::filesystem::path& path);
  void open_for_reading(const std::filesystem::path& path, View view);

  // A temporary database is in memory while it is small, and is gone once it is closed.
  void open_temporary();
  void move_to_temporary_copy();

  void close() noexcept;

  bool is_open() const { return handle_ != nullptr; }

  // It is not called while it is at work itself.
  void set_manager(FileManager* manager) { manager_ = manager; }

  // `sql` is a constant, and is compiled once. Text values must outlive the query.
  template <class... Values>
  Query query(const char* sql, const Values&... values) {
    return Query(*this, statement(sql), values...);
  }

  // The result is the number of rows changed.
  template <class... Values>
  std::int64_t run(const char* sql, const Values&... values) {
    query(sql, values...).next();
    return changes();
  }

  // An INSERT or REPLACE is run with the tuple that `values_of` gives for each item.
  template <class Items, class ValuesOf>
  void run_for_each(const char* sql, const Items& items, ValuesOf values_of) {
    for (const auto& item : items) {
      std::apply([&](const auto&... values) { query(sql, values...).next(); }, values_of(item));
    }
  }

  // The result is the first value of the first row, unless there is none or it is null.
  template <class... Values>
  std::optional<std::int64_t> integer(const char* sql, const Values&... values) {
    Query rows = query(sql, values...);
    return rows.next() ? rows.optional_integer(0) : std::nullopt;
  }

  void run_script(const std::string& sql);

  // Reading the header opens the log, if the file has one.
  void read_header() { run_script("PRAGMA user_version"); }

  // Unless a writer is in the way, a transaction begins that lasts until the database is closed.
  bool try_to_begin_snapshot();

  void begin_reading();

  void begin_writing() { run("BEGIN IMMEDIATE"); }

  bool try_begin_writing();
  void commit();
  void rollback() noexcept;

  // Whatever any process has committed is put on the disk.
  void sync_log();

  // The log moves into the file as far as it can without waiting. The result says if all of it did.
  bool checkpoint();

  // Closing would otherwise move the write-ahead log into the file.
  void leave_untouched();

  // These go through SQLite's descriptors, since to close another would drop its locks.
  bool try_to_share_file();
  std::int64_t file_size();
  std::string read_file(std::int64_t offset, std::int64_t size);
  std::optional<LogPosition> log_position();

  // The connections of a process share one mapping of the log's index, with the rights of the
  // first.
  bool is_index_read_only();
  std::vector<LogFrame> log_frames();
  void empty_log();
  bool is_log_cut_short();

  // Any `code` but a success is thrown as an error.
  void check(int code) const;
  [[noreturn]] void fail(std::string_view problem) const;

 private:
  friend class Query;

  void open(const std::string& name, int flags);
  void tell_manager(void (FileManager::*event)());
  void prepare_for_use();
  bool step(sqlite3_stmt* statement);
  sqlite3_stmt* statement(const char* sql);
  std::int64_t changes() const;
  sqlite3_file* file();
  sqlite3_file* log();

  std::string name_;
  sqlite3* handle_ = nullptr;
  std::map<const char*, sqlite3_stmt*> statements_;
  FileManager* manager_ = nullptr;
  bool is_manager_at_work_ = false;
  bool is_snapshot_ = false;
};

}  // namespace pwc::store
