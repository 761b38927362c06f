#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>

#include "runtime/store/sqlite.h"
#include "runtime/store/sqlite_files.h"

namespace pwc::store {

// A fingerprint shows that something was copied over a store's file. While the log is in use, only
// a checkpoint writes to the file, and each checkpoint shows in the log's index. So a file that
// changes between checkpoints was written by something other than SQLite, and the log no longer
// belongs to it.
//
// What the file was after the last checkpoint is shared through `STORE.files/fingerprint`, for the
// processes that were not there to see it.
class Fingerprint {
 public:
  enum class Role : std::uint8_t { Reader, Writer };

  Fingerprint(const SqliteFiles& files, Role role);

  // For both of these, the database is in WAL mode and has been read from.
  bool is_overwritten(Database& database);

  // After a crash, the index no longer tells of checkpoints. But a checkpoint writes only the pages
  // that the log holds, so this asks whether any other page has changed.
  bool is_foreign_to_log(Database& database) const;

 private:
  struct Checkpoint {
    std::uint64_t salt = 0;
    std::uint64_t frames_moved = 0;

    bool operator==(const Checkpoint&) const = default;
  };

  // A sample holds hashes of the file's first pages, which have the roots of the tables, and of its
  // last, which have the latest runs.
  struct Sample {
    std::int64_t file_size = 0;
    std::array<std::uint64_t, 256> hashes{};

    static Sample take(Database& database, std::int64_t file_size);

    // The index is a hash's, and the result is the number of its page.
    std::int64_t page_at(std::int64_t index) const;

    bool operator==(const Sample&) const = default;
  };

  struct Stamp {
    Checkpoint checkpoint;
    Sample sample;

    // This gives away a print that was read while it was being written.
    std::uint64_t checksum = 0;

    std::uint64_t right_checksum() const;
  };

  static std::optional<Checkpoint> last_checkpoint(Database& database);
  std::optional<Stamp> read_shared() const;
  void share(Stamp stamp) const;

  const SqliteFiles& files_;
  std::filesystem::path path_;
  Role role_;

  std::optional<Stamp> last_;
  std::filesystem::file_time_type last_written_;
};

}  // namespace pwc::store
