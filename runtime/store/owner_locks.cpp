#include "runtime/store/owner_locks.h"

#include <cerrno>
#include <cstring>
#include <random>

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "runtime/store/store.h"

namespace pwc::store {

OwnerLocks::~OwnerLocks() {
  if (descriptor_ >= 0) {
    ::close(descriptor_);
  }
}

Owner OwnerLocks::self() {
  if (self_ == Owner::Nobody) {
    std::random_device source;
    const Owner drawn{std::uniform_int_distribution<std::int64_t>(1, INT64_MAX / 2)(source)};

    control(F_OFD_SETLK, F_WRLCK, drawn);
    self_ = drawn;
  }
  return self_;
}

bool OwnerLocks::is_alive(Owner owner) {
  return owner == self_ || control(F_OFD_GETLK, F_WRLCK, owner) != F_UNLCK;
}

void OwnerLocks::lock_creation() {
  control(F_OFD_SETLKW, F_WRLCK, Owner::Nobody);
}

void OwnerLocks::unlock_creation() {
  control(F_OFD_SETLK, F_UNLCK, Owner::Nobody);
}

int OwnerLocks::control(int command, int type, Owner offset) {
  if (descriptor_ < 0) {
    std::error_code shown_by_open;
    std::filesystem::create_directories(path_.parent_path(), shown_by_open);
    descriptor_ = ::open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  }

  struct flock lock {};

  lock.l_type = static_cast<short>(type);
  lock.l_whence = SEEK_SET;
  lock.l_start = static_cast<off_t>(offset);
  lock.l_len = 1;

  if (descriptor_ < 0 || ::fcntl(descriptor_, command, &lock) != 0) {
    throw StoreError(
        fmt::format("{}: cannot lock the store: {}", path_.string(), std::strerror(errno)));
  }
  return lock.l_type;
}

}  // namespace pwc::store
