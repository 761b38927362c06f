#pragma once

#include <cstdint>

#include "runtime/store/sqlite_files.h"

namespace pwc::store {

// Room on the store's disk that is set aside in a file, since even to delete a record takes some.
// Nothing here fails: a store works without a reserve until its disk is full.
class DiskReserve {
 public:
  explicit DiskReserve(const SqliteFiles& files) : files_(files) {}

  // Takes no more than half of the room that there is.
  void fill();

  // It keeps the other half for pruning. Gives whether it had more than that.
  bool release_half();

  void release_all();

 private:
  std::uintmax_t full_size() const;

  const SqliteFiles& files_;
};

}  // namespace pwc::store
