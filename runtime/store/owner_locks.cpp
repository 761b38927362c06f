#include "runtime/store/owner_locks.h"

#include <fstream>
#include <random>
#include <string>

#include <fcntl.h>
#include <fmt/core.h>

#include "runtime/store/store.h"

namespace pwc::store {
namespace {

constexpr const char* owners_file = "owners";

// An owner that has lost its store, and has no job, is gone by then.
constexpr Duration time_to_leave = std::chrono::seconds(2);

// The kernel also lists the locks on files that have been removed. Its list may skip a line while
// other locks come and go, so it is asked last.
bool is_listed_by_kernel(Owner owner) {
  const std::string range = fmt::format(" {0} {0}", static_cast<std::int64_t>(owner));

  std::ifstream locks("/proc/locks");
  for (std::string line; std::getline(locks, line);) {
    if (line.ends_with(range) && line.find("OFDLCK") != std::string::npos) {
      return true;
    }
  }
  return false;
}

}  // namespace

OwnerLocks::OwnerLocks(const SqliteFiles& files)
    : files_(files),
      folder_(files.file.parent_path()),
      store_(files.file.parent_path(), "owners of " + files.file.filename().string()),
      store_above_(files.file.parent_path().parent_path(), "owners of " + files.file.string()) {}

Owner OwnerLocks::self() {
  if (is_owner()) {
    return self_;
  }

  const std::uint32_t store = Inodes{inode_of(files_.file)}.digest();
  const auto is_alone = [&] {
    return !store_.is_disputed(store) && !store_above_.is_disputed(store);
  };
  if (!comes_true_within(time_to_leave, is_alone)) {
    throw StoreUnavailable(
        fmt::format("{}: no job may start yet: the store was deleted or replaced under another "
                    "runtime, which is still running jobs",
                    files_.name));
  }
  store_.hold(store);
  store_above_.hold(store);

  std::random_device source;
  const std::int64_t drawn =
      std::uniform_int_distribution<std::int64_t>(1, first_claim_offset - 1)(source);

  // A runtime that reads only format 1 may still be at work, and knows nothing but the file.
  open_file().take(drawn);
  folder_.share(drawn);

  self_ = Owner{drawn};
  return self_;
}

bool OwnerLocks::is_alive(Owner owner) {
  if (dead_.contains(owner)) {
    return false;
  }

  const auto offset = static_cast<std::int64_t>(owner);
  if (owner == self_ || folder_.is_any_locked(offset) ||
      ByteLocks(files_.folder / owners_file).is_any_locked(offset) || is_listed_by_kernel(owner)) {
    return true;
  }

  dead_.insert(owner);
  return false;
}

// The inode does not tell, since a copy keeps it and a new file may be given it.
void OwnerLocks::mark_store_as_lost() {
  if (is_owner()) {
    store_.hold(Inodes().digest());
    store_above_.hold(Inodes().digest());
  }
}

void OwnerLocks::lock_creation() {
  open_file().take(static_cast<std::int64_t>(Owner::Nobody));
}

void OwnerLocks::unlock_creation() {
  file_.reset();
}

ByteLocks& OwnerLocks::open_file() {
  std::error_code shown_by_opening;
  std::filesystem::create_directory(files_.folder, shown_by_opening);

  file_.emplace(files_.folder / owners_file, O_RDWR | O_CREAT).require_open();
  return *file_;
}

}  // namespace pwc::store
