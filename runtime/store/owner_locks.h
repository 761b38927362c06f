#pragma once

#include <optional>
#include <set>

#include "runtime/store/byte_locks.h"
#include "runtime/store/record.h"
#include "runtime/store/sqlite_files.h"

namespace pwc::store {

// These locks tell which processes are alive, with no process ids to be reused and no leases to run
// out. An owner is a random offset, which it locks in the store's folder and in the file `owners`.
class OwnerLocks {
 public:
  explicit OwnerLocks(const SqliteFiles& files);

  // StoreUnavailable is thrown while an owner lives whose store was at this path before, since this
  // store may not know which jobs that one is running.
  Owner self();

  bool is_owner() const { return self_ != Owner::Nobody; }

  // This needs no right to write.
  bool is_alive(Owner owner);

  // The mark says that this process's store is no longer the one at its path.
  void mark_store_as_lost();

  // Only one process at a time may lay out a new store.
  void lock_creation();
  void unlock_creation();

 private:
  ByteLocks& open_file();

  const SqliteFiles& files_;
  ByteLocks folder_;
  std::optional<ByteLocks> file_;

  // These say which store an owner works for. The claim in the folder above outlasts the store's.
  Claim store_;
  Claim store_above_;

  Owner self_ = Owner::Nobody;
  std::set<Owner> dead_;
};

}  // namespace pwc::store
