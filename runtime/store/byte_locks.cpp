#include "runtime/store/byte_locks.h"

#include <cerrno>
#include <cstring>
#include <utility>

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>
#include <xxhash.h>

#include "runtime/store/store.h"

namespace pwc::store {
namespace {

constexpr std::int64_t values_of_a_topic = std::int64_t{1} << 32;
constexpr std::int64_t topics = first_claim_offset / values_of_a_topic - 1;

}  // namespace

ByteLocks::ByteLocks(std::filesystem::path path, int flags)
    : path_(std::move(path)),
      descriptor_(::open(path_.c_str(), flags | O_CLOEXEC, 0666)),
      open_error_(errno) {}

ByteLocks::~ByteLocks() {
  if (descriptor_ >= 0) {
    ::close(descriptor_);
  }
}

void ByteLocks::require_open() const {
  if (descriptor_ < 0) {
    fail(open_error_);
  }
}

void ByteLocks::share(std::int64_t offset) {
  control(F_OFD_SETLK, F_RDLCK, offset, 1);
}

void ByteLocks::take(std::int64_t offset) {
  control(F_OFD_SETLKW, F_WRLCK, offset, 1);
}

// To the kernel, a count of 0 means all that follows.
void ByteLocks::release_all() {
  control(F_OFD_SETLK, F_UNLCK, 0, 0);
}

bool ByteLocks::is_any_locked(std::int64_t first, std::int64_t count) const {
  return count > 0 && control(F_OFD_GETLK, F_WRLCK, first, count) != F_UNLCK;
}

int ByteLocks::control(int command, int type, std::int64_t first, std::int64_t count) const {
  if (descriptor_ < 0) {
    return F_UNLCK;
  }

  struct flock lock {};

  lock.l_type = static_cast<short>(type);
  lock.l_whence = SEEK_SET;
  lock.l_start = first;
  lock.l_len = count;

  if (::fcntl(descriptor_, command, &lock) != 0) {
    fail(errno);
  }
  return lock.l_type;
}

void ByteLocks::fail(int error) const {
  throw StoreError(
      fmt::format("{}: cannot lock the store: {}", path_.string(), std::strerror(error)));
}

Claim::Claim(std::filesystem::path folder, std::string_view topic)
    : locks_(std::move(folder)),
      first_(first_claim_offset +
             XXH32(topic.data(), topic.size(), 0) % topics * values_of_a_topic) {}

bool Claim::is_held_by_another() const {
  return locks_.is_any_locked(first_, values_of_a_topic);
}

bool Claim::is_disputed(std::uint32_t value) const {
  return locks_.is_any_locked(first_, value) ||
         locks_.is_any_locked(first_ + value + 1, values_of_a_topic - value - 1);
}

}  // namespace pwc::store
