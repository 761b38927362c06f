// The processes of a host tell each other what they are doing by locks on single bytes of a file or
// folder. The kernel drops them however a process ends, and closing some other descriptor of the
// file does not.

#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace pwc::store {

class ByteLocks {
 public:
  // What cannot be opened has no locks, and takes none.
  explicit ByteLocks(std::filesystem::path path, int flags = 0);

  ByteLocks(const ByteLocks&) = delete;
  ByteLocks& operator=(const ByteLocks&) = delete;
  ~ByteLocks();

  // A path that could not be opened is reported as a StoreError.
  void require_open() const;

  // Any number may share a byte, and need only the right to read.
  void share(std::int64_t offset);

  // The call waits until nobody else has the byte.
  void take(std::int64_t offset);

  void release_all();

  // Only the locks of other objects count, in this process or not.
  bool is_any_locked(std::int64_t first, std::int64_t count = 1) const;

 private:
  // The result is the type of lock that `command` leaves in its request.
  int control(int command, int type, std::int64_t first, std::int64_t count) const;
  [[noreturn]] void fail(int error) const;

  std::filesystem::path path_;
  int descriptor_;
  int open_error_;
};

// The offsets below this are for owners.
constexpr std::int64_t first_claim_offset = std::int64_t{1} << 62;

// A claim is a value that a process states on some topic for as long as it lives. It is a lock on a
// folder, which no cleaner can remove without what is in it.
class Claim {
 public:
  Claim(std::filesystem::path folder, std::string_view topic);

  // The value joins those that this object holds already.
  void hold(std::uint32_t value = 0) { locks_.share(first_ + value); }

  void drop() { locks_.release_all(); }

  bool is_held_by_another() const;

  // A value is disputed if another claim holds any other value.
  bool is_disputed(std::uint32_t value) const;

 private:
  ByteLocks locks_;
  std::int64_t first_;
};

}  // namespace pwc::store
