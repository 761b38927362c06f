#pragma once

#include <filesystem>
#include <optional>

#include "runtime/store/sqlite.h"
#include "runtime/store/sqlite_files.h"

namespace pwc::store {

// A reader opens a database as it stands at this moment, and neither writes nor creates any of its
// files. SQLite by itself would create the log and its index, which the store's owner might not be
// able to write. An older store is migrated in a temporary copy.
class SqliteReader final : public Database::FileManager {
 public:
  SqliteReader(Database& database, const SqliteFiles& files);
  ~SqliteReader() override;

  void after_reading() override;

 private:
  bool try_to_connect();
  bool begin_snapshot(const Inodes& inodes);
  bool is_overwritten(const Inodes& inodes);
  void migrate_in_copy();

  Database& database_;
  const SqliteFiles& files_;

  // Its lock keeps the last writer from moving the log into the file, and from removing it.
  Database guard_;
  Claim claim_;
  Claim against_checkpoints_;

  // If SQLite's locks do not protect this reader, it notes when the file was last written.
  std::optional<std::filesystem::file_time_type> written_;
};

}  // namespace pwc::store
