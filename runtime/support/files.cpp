#include "runtime/support/files.h"

#include <array>
#include <cerrno>

#include <fcntl.h>
#include <unistd.h>

#include "runtime/support/descriptor.h"

namespace pwc::support {
namespace {

Descriptor open_to_read(const std::filesystem::path& path) {
  return Descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
}

// The result is whether the end of the file was reached.
bool read_to_end(int descriptor, const std::function<void(std::string_view)>& use) {
  std::array<char, 1 << 16> block;

  ssize_t size = 0;
  while ((size = ::read(descriptor, block.data(), block.size())) > 0) {
    use({block.data(), static_cast<std::size_t>(size)});
  }
  return size == 0;
}

}  // namespace

bool read_blocks(const std::filesystem::path& path,
                 const std::function<void(std::string_view)>& use) {
  const Descriptor file = open_to_read(path);
  if (file.is_open()) {
    read_to_end(file.number(), use);
  }
  return file.is_open();
}

std::string read_rest(int descriptor) {
  std::string bytes;
  read_to_end(descriptor, [&](std::string_view block) { bytes += block; });
  return bytes;
}

std::optional<std::string> read_file(const std::filesystem::path& path) {
  const Descriptor file = open_to_read(path);

  std::string bytes;
  const auto append = [&](std::string_view block) { bytes += block; };
  if (!file.is_open() || !read_to_end(file.number(), append)) {
    return std::nullopt;
  }
  return bytes;
}

std::error_code write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written <= 0) {
      return {written == 0 ? EIO : errno, std::generic_category()};
    }
    bytes.remove_prefix(written);
  }
  return {};
}

}  // namespace pwc::support
