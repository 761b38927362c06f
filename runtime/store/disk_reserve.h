#pragma once

#include <cstdint>

#include "runtime/store/sqlite_files.h"

namespace pwc::store {

// Some room on the store's disk is set aside in a file, since even to delete a record takes some.
// Nothing here fails: a store works without a reserve until its disk is full.
class DiskReserve {
 public:
  explicit DiskReserve(const SqliteFiles& files) : files_(files) {}

  // The reserve takes no more than half of the room that there is.
  void fill();

  // The other half is kept for pruning. The result says whether the reserve had more than that.
  bool release_half();

  void release_all();

 private:
  std::uintmax_t full_size() const;

  const SqliteFiles& files_;
};

}  // namespace pwc::store
