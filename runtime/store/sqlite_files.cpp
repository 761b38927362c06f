#include "runtime/store/sqlite_files.h"

#include <cerrno>
#include <cstring>
#include <mutex>
#include <thread>

#include <fmt/core.h>
#include <sys/stat.h>
#include <xxhash.h>

#include "runtime/store/clocks.h"

namespace pwc::store {
namespace {

std::filesystem::path resolved(const std::filesystem::path& path) {
  std::error_code unresolved;
  const std::filesystem::path absolute = std::filesystem::absolute(path);
  const std::filesystem::path real = std::filesystem::weakly_canonical(absolute, unresolved);
  return unresolved ? absolute : real;
}

}  // namespace

std::uint64_t inode_of(const std::filesystem::path& path) {
  struct stat status {};

  if (::stat(path.c_str(), &status) != 0 && errno != ENOENT && errno != ENOTDIR) {
    throw StoreError(
        fmt::format("{}: cannot use the store: {}", path.string(), std::strerror(errno)));
  }
  return status.st_ino;
}

std::uint32_t Inodes::digest() const {
  return XXH32(this, sizeof *this, 0);
}

SqliteFiles::SqliteFiles(const std::filesystem::path& path)
    : name(path),
      file(resolved(path)),
      log(file.string() + "-wal"),
      index(file.string() + "-shm"),
      reserve(file.string() + "-reserve"),
      folder(file.string() + ".files") {}

Inodes SqliteFiles::inodes() const {
  return {inode_of(file), inode_of(log), inode_of(index)};
}

mode_t SqliteFiles::mode() const {
  std::error_code absent;
  const std::filesystem::file_status status = std::filesystem::status(file, absent);
  return absent ? 0600 : static_cast<mode_t>(status.permissions()) & 0666;
}

Claim SqliteFiles::claim_on_inodes() const {
  return {file.parent_path(), "inodes of " + file.filename().string()};
}

Claim SqliteFiles::claim_against_checkpoints() const {
  return {file.parent_path(), "no checkpoints of " + file.filename().string()};
}

void SqliteFiles::keep_trying(const std::function<bool()>& connect) const {
  // One thread connects at a time, so that new readers cannot keep a waiting writer out for ever.
  static std::mutex turn;
  const Duration deadline = uptime() + std::chrono::seconds(lock_wait_seconds);
  const std::lock_guard lock(turn);
  if (uptime() >= deadline) {
    throw StoreUnavailable(fmt::format("{}: {}", name, describe_lock_timeout()));
  }

  if (!comes_true_within(deadline - uptime(), connect)) {
    throw StoreUnavailable(fmt::format(
        "{}: the store is locked: its files were removed or replaced, and a process that has the "
        "old ones open has not let go of them in {} seconds",
        name, lock_wait_seconds));
  }
}

bool comes_true_within(Duration patience, const std::function<bool()>& condition) {
  const Duration deadline = uptime() + patience;

  while (!condition()) {
    if (uptime() >= deadline) {
      return false;
    }
    std::this_thread::sleep_for(Duration(10));
  }
  return true;
}

}  // namespace pwc::store
