#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "runtime/store/sqlite.h"
#include "runtime/store/sqlite_files.h"

namespace pwc::store {

// Notices that something was copied over a store's file. While the log is in use, only a checkpoint
// writes to the file, and each checkpoint shows in the log's index. So a file that changes between
// checkpoints was written by something other than SQLite, and the log no longer belongs to it.
//
// What the file was after the last checkpoint is shared through `STORE.files/fingerprint`, for the
// processes that were not there to see it.
class Fingerprint {
 public:
  enum class Role : std::uint8_t { Reader, Writer };

  Fingerprint(const SqliteFiles& files, Role role);

  // The database is in WAL mode, and has been read from.
  bool is_overwritten(Database& database);

 private:
  struct Print {
    std::uint64_t checkpoint = 0;
    std::uint64_t content = 0;

    // This gives away a print that was read while it was being written.
    std::uint64_t checksum() const;
  };

  std::optional<Print> read_shared() const;
  void share(const Print& print) const;

  const SqliteFiles& files_;
  std::filesystem::path path_;
  Role role_;

  std::optional<Print> last_;
  std::filesystem::file_time_type last_written_;
};

}  // namespace pwc::store
