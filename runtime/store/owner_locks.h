#pragma once

#include <filesystem>

#include "runtime/store/record.h"

namespace pwc::store {

// Tells which processes are alive, with no process ids to be reused and no leases to run out. An
// owner is a random offset in a file, and the kernel drops its lock there however the process ends.
class OwnerLocks {
 public:
  // The file and its folder are made on first use.
  explicit OwnerLocks(std::filesystem::path path) : path_(std::move(path)) {}

  OwnerLocks(const OwnerLocks&) = delete;
  OwnerLocks& operator=(const OwnerLocks&) = delete;
  ~OwnerLocks();

  Owner self();
  bool is_alive(Owner owner);

  // Lets one process at a time lay out a new store.
  void lock_creation();
  void unlock_creation();

 private:
  // Gives the type of lock that `command` leaves in its request.
  int control(int command, int type, Owner offset);

  std::filesystem::path path_;
  int descriptor_ = -1;
  Owner self_ = Owner::Nobody;
};

}  // namespace pwc::store
