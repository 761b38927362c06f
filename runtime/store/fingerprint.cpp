#include "runtime/store/fingerprint.h"

#include <algorithm>
#include <cstddef>
#include <fstream>
#include <set>
#include <string>

#include <fcntl.h>
#include <unistd.h>
#include <xxhash.h>

namespace pwc::store {
namespace {

// This is SQLite's default, which pwc never changes.
constexpr std::int64_t page_bytes = 4096;

}  // namespace

Fingerprint::Fingerprint(const SqliteFiles& files, Role role)
    : files_(files), path_(files.folder / "fingerprint"), role_(role) {}

bool Fingerprint::is_overwritten(Database& database) {
  std::error_code absent;
  const auto written = std::filesystem::last_write_time(files_.file, absent);
  const std::optional<Checkpoint> checkpoint = last_checkpoint(database);

  const bool is_known = last_ && last_->checkpoint == checkpoint;
  if (!checkpoint || (is_known && written == last_written_)) {
    return false;
  }

  const Stamp stamp{*checkpoint, Sample::take(database, database.file_size())};
  if (last_checkpoint(database) != checkpoint) {
    return false;
  }

  const std::optional<Stamp> before = is_known ? last_ : read_shared();
  if (before && before->checkpoint == stamp.checkpoint) {
    if (before->sample != stamp.sample) {
      return true;
    }
  } else if (role_ == Role::Writer && stamp.checkpoint.salt != 0) {
    // A log has no salt until it is written to, so all new logs look alike.
    share(stamp);
  }

  last_ = stamp;
  last_written_ = written;
  return false;
}

bool Fingerprint::is_foreign_to_log(Database& database) const {
  const std::optional<Stamp> before = read_shared();
  const auto is_of_this_log = [&] {
    return before &&
           before->checkpoint.salt == database.log_position().value_or(LogPosition()).salt;
  };
  if (last_checkpoint(database) || !is_of_this_log() ||
      database.integer("PRAGMA page_size") != page_bytes) {
    return false;
  }

  const Sample now = Sample::take(database, before->sample.file_size);
  std::set<std::int64_t> changed_pages;
  for (std::int64_t index = 0; index < std::ssize(now.hashes); ++index) {
    if (now.hashes.at(index) != before->sample.hashes.at(index)) {
      changed_pages.insert(now.page_at(index));
    }
  }

  for (const LogFrame& frame : database.log_frames()) {
    changed_pages.erase(frame.page);

    // A checkpoint also cuts the file to the size that a transaction has left.
    if (frame.pages_after_commit != 0) {
      changed_pages.erase(changed_pages.upper_bound(frame.pages_after_commit), changed_pages.end());
    }
  }

  // Another process may have started the log over meanwhile.
  return !changed_pages.empty() && is_of_this_log();
}

// There is none while a checkpoint is under way, or after one has failed.
std::optional<Fingerprint::Checkpoint> Fingerprint::last_checkpoint(Database& database) {
  const std::optional<LogPosition> log = database.log_position();
  if (!log || !log->is_settled()) {
    return std::nullopt;
  }
  return Checkpoint{log->salt, log->frames_moved};
}

Fingerprint::Sample Fingerprint::Sample::take(Database& database, std::int64_t file_size) {
  Sample sample{file_size};
  const std::int64_t count = std::min(file_size / page_bytes, std::ssize(sample.hashes));

  for (std::int64_t index = 0; index < count; ++index) {
    const std::string page =
        database.read_file((sample.page_at(index) - 1) * page_bytes, page_bytes);
    sample.hashes.at(index) = XXH64(page.data(), page.size(), 0);
  }
  return sample;
}

std::int64_t Fingerprint::Sample::page_at(std::int64_t index) const {
  const std::int64_t count = std::ssize(hashes);
  const std::int64_t left_out = std::max<std::int64_t>(file_size / page_bytes - count, 0);
  return index < count / 2 ? index + 1 : index + 1 + left_out;
}

std::uint64_t Fingerprint::Stamp::right_checksum() const {
  return XXH64(this, offsetof(Stamp, checksum), 0);
}

std::optional<Fingerprint::Stamp> Fingerprint::read_shared() const {
  Stamp stamp;
  std::ifstream(path_).read(reinterpret_cast<char*>(&stamp), sizeof stamp);
  return stamp.checksum == stamp.right_checksum() ? std::optional(stamp) : std::nullopt;
}

// If this fails, the processes that have the store open still know.
void Fingerprint::share(Stamp stamp) const {
  stamp.checksum = stamp.right_checksum();

  if (const int file = ::open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, files_.mode());
      file >= 0) {
    [[maybe_unused]] const ssize_t written = ::write(file, &stamp, sizeof stamp);
    ::close(file);
  }
}

}  // namespace pwc::store
