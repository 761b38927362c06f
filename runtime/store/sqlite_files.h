// A SQLite store has several files. SQLite finds its log and the log's index by their names, and
// trusts that they belong together. So whoever has them open claims them, and a newcomer that would
// get others waits for it to let go.

#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>

#include <sys/types.h>

#include "runtime/store/byte_locks.h"
#include "runtime/store/store.h"

namespace pwc::store {

// The result is 0 if nothing is there.
std::uint64_t inode_of(const std::filesystem::path& path);

struct Inodes {
  std::uint64_t file = 0;
  std::uint64_t log = 0;
  std::uint64_t index = 0;

  std::uint32_t digest() const;
  bool operator==(const Inodes&) const = default;
};

struct SqliteFiles {
  explicit SqliteFiles(const std::filesystem::path& path);

  Inodes inodes() const;

  // The files that are made beside the store's file get its mode.
  mode_t mode() const;

  // Its value is the digest of the inodes that a connection has open.
  Claim claim_on_inodes() const;

  // It is held by a reader that SQLite's locks do not protect, and puts checkpoints off.
  Claim claim_against_checkpoints() const;

  // `connect` is called until it succeeds. StoreUnavailable is thrown if that takes too long.
  void keep_trying(const std::function<bool()>& connect) const;

  // The name is as the user wrote it.
  std::string name;

  // Links are resolved, so that every path to one store leads to the same locks.
  std::filesystem::path file;
  std::filesystem::path log;
  std::filesystem::path index;
  std::filesystem::path reserve;
  std::filesystem::path folder;
};

bool comes_true_within(Duration patience, const std::function<bool()>& condition);

}  // namespace pwc::store
