#include "runtime/store/disk_reserve.h"

#include <algorithm>

#include <fcntl.h>
#include <unistd.h>

namespace pwc::store {
namespace {

std::uintmax_t size_or_zero(const std::filesystem::path& path) {
  std::error_code absent;
  const std::uintmax_t size = std::filesystem::file_size(path, absent);
  return absent ? 0 : size;
}

}  // namespace

void DiskReserve::fill() {
  std::error_code unknown;
  const std::uintmax_t room = std::filesystem::space(files_.file, unknown).available;
  const std::uintmax_t held = size_or_zero(files_.reserve);
  const std::uintmax_t wanted = std::min(full_size(), (room + held) / 2);
  if (unknown || wanted <= held) {
    return;
  }

  if (const int file = ::open(files_.reserve.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, files_.mode());
      file >= 0) {
    ::posix_fallocate(file, 0, static_cast<off_t>(wanted));
    ::close(file);
  }
}

bool DiskReserve::release_half() {
  const std::uintmax_t half = full_size() / 2;
  return size_or_zero(files_.reserve) > half &&
         ::truncate(files_.reserve.c_str(), static_cast<off_t>(half)) == 0;
}

// This needs only the right to write in the folder, whoever made the file.
void DiskReserve::release_all() {
  std::error_code absent;
  std::filesystem::remove(files_.reserve, absent);
}

// The log must hold the pages that one date's runs are on.
std::uintmax_t DiskReserve::full_size() const {
  constexpr std::uintmax_t least = 8 << 20;

  std::error_code unknown;
  const std::uintmax_t disk = std::filesystem::space(files_.file, unknown).capacity;
  return std::min(std::max(least, size_or_zero(files_.file) / 8), disk / 4);
}

}  // namespace pwc::store
