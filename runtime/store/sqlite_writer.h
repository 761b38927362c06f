#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "runtime/store/address.h"
#include "runtime/store/disk_reserve.h"
#include "runtime/store/fingerprint.h"
#include "runtime/store/owner_locks.h"
#include "runtime/store/sqlite.h"
#include "runtime/store/sqlite_files.h"

namespace pwc::store {

// A writer opens a database, and keeps it on the files that are at its path. If the log or its
// index is removed, the database moves to new ones. If the store's own file is deleted, replaced or
// overwritten, every later use throws StoreLost, and the file that is there now is left alone.
class SqliteWriter final : public Database::FileManager {
 public:
  // The file and its tables are created if there are none, and older ones are migrated.
  SqliteWriter(Database& database, const SqliteFiles& files, OwnerLocks& locks, Purpose purpose,
               bool is_shared);
  ~SqliteWriter() override;

  void before_use() override;
  void after_commit() override;
  bool make_room() override;

 private:
  void connect();
  bool try_to_connect();
  bool is_usable();
  void create_privately() const;
  void disconnect();
  void close_without_checkpoint();

  // The result says whether the log and its index are still at their paths.
  bool look();
  [[noreturn]] void lose(std::string_view fate);
  void remove_own_log() const;
  void discard_log();

  bool checkpoint();
  void shrink_file();

  Database& database_;
  const SqliteFiles& files_;
  OwnerLocks& locks_;
  Purpose purpose_;
  bool is_shared_;

  // It may lead through a link, which may be changed.
  std::filesystem::path path_;

  Inodes inodes_;
  Claim claim_;
  Claim against_checkpoints_;
  std::optional<Fingerprint> fingerprint_;
  DiskReserve reserve_;
  std::optional<std::string> loss_;
};

}  // namespace pwc::store
