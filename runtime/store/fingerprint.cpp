#include "runtime/store/fingerprint.h"

#include <algorithm>
#include <array>
#include <fstream>

#include <fcntl.h>
#include <unistd.h>
#include <xxhash.h>

namespace pwc::store {
namespace {

// The start of the file has the roots of the tables, and its end has the latest runs.
std::uint64_t digest_of_content(Database& database) {
  constexpr std::int64_t sample = 512 << 10;
  const std::int64_t size = database.file_size();
  const std::int64_t head = std::min(size, sample);
  const std::int64_t tail = std::min(size - head, sample);

  const std::string bytes = database.read_file(0, head) + database.read_file(size - tail, tail);
  return XXH64(bytes.data(), bytes.size(), size);
}

// Nothing while a checkpoint is under way, or after one has failed.
std::optional<std::uint64_t> last_checkpoint(Database& database) {
  const std::optional<LogPosition> log = database.log_position();
  if (!log || !log->is_settled()) {
    return std::nullopt;
  }
  return log->salt + log->frames_moved;
}

}  // namespace

Fingerprint::Fingerprint(const SqliteFiles& files, Role role)
    : files_(files), path_(files.folder / "fingerprint"), role_(role) {}

bool Fingerprint::is_overwritten(Database& database) {
  std::error_code absent;
  const auto written = std::filesystem::last_write_time(files_.file, absent);
  const std::optional<std::uint64_t> checkpoint = last_checkpoint(database);

  const bool is_known = last_ && last_->checkpoint == checkpoint;
  if (!checkpoint || (is_known && written == last_written_)) {
    return false;
  }

  const Print print{*checkpoint, digest_of_content(database)};
  if (last_checkpoint(database) != checkpoint) {
    return false;
  }

  const std::optional<Print> before = is_known ? last_ : read_shared();
  if (before && before->checkpoint == print.checkpoint) {
    if (before->content != print.content) {
      return true;
    }
  } else if (role_ == Role::Writer && print.checkpoint != 0) {
    // A log has no salt until it is written to, so all new logs look alike.
    share(print);
  }

  last_ = print;
  last_written_ = written;
  return false;
}

std::uint64_t Fingerprint::Print::checksum() const {
  return XXH64(this, sizeof *this, 0);
}

std::optional<Fingerprint::Print> Fingerprint::read_shared() const {
  std::array<std::uint64_t, 3> words{};
  std::ifstream(path_).read(reinterpret_cast<char*>(words.data()), sizeof words);

  const Print print{words[0], words[1]};
  return words[2] == print.checksum() ? std::optional(print) : std::nullopt;
}

// If this fails, the processes that have the store open still know.
void Fingerprint::share(const Print& print) const {
  const std::array words{print.checkpoint, print.content, print.checksum()};

  if (const int file = ::open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, files_.mode());
      file >= 0) {
    [[maybe_unused]] const ssize_t written = ::write(file, words.data(), sizeof words);
    ::close(file);
  }
}

}  // namespace pwc::store
