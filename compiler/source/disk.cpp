#include <algorithm>
#include <cerrno>
#include <fstream>

#include "compiler/source/file_system.h"

namespace pwc::source {
namespace {

namespace fs = std::filesystem;

// These questions are answered from the listing itself, while `symlink_status` makes a system call.
FileType type_of(const fs::directory_entry& entry) {
  std::error_code ignored;
  if (entry.is_symlink(ignored)) {
    return FileType::symlink;
  }
  if (entry.is_regular_file(ignored)) {
    return FileType::regular;
  }
  return entry.is_directory(ignored) ? FileType::directory : FileType::unknown;
}

class Disk final : public FileSystem {
 public:
  Status status(const fs::path& path, Links links) const override {
    Status found;
    found.type = links == Links::Follow ? fs::status(path, found.error).type()
                                        : fs::symlink_status(path, found.error).type();

    if (found.error) {
      return {.error = found.error};
    }
    if (found.type == FileType::symlink) {
      found.target = fs::read_symlink(path, found.error);
    }
    return found;
  }

  Contents read(const fs::path& path, std::size_t limit) const override {
    // A pipe or a device has no size, so it is never opened.
    std::error_code error;
    const std::uintmax_t size = fs::file_size(path, error);
    if (error) {
      return {.error = error};
    }

    std::string bytes(std::min<std::uintmax_t>(size, limit), '\0');
    std::ifstream stream(path, std::ios::binary);
    if (!stream || !stream.read(bytes.data(), std::ssize(bytes))) {
      return {.error = {stream.eof() ? EIO : errno, std::generic_category()}};
    }
    return {std::move(bytes)};
  }

  Listing list(const fs::path& folder) const override {
    Listing listing;

    for (fs::directory_iterator entry(folder, listing.error);
         !listing.error && entry != fs::directory_iterator(); entry.increment(listing.error)) {
      listing.entries.push_back({entry->path(), type_of(*entry)});
    }

    std::ranges::sort(listing.entries, [](const FolderEntry& left, const FolderEntry& right) {
      return left.path.native() < right.path.native();
    });
    return listing;
  }

  fs::path resolve(const fs::path& path) const override {
    std::error_code error;
    const fs::path resolved = fs::weakly_canonical(path, error);

    // A path that cannot be opened is left for the reader to report.
    return error && !exists(path) ? path : resolved;
  }
};

}  // namespace

const SharedFileSystem& disk() {
  static const SharedFileSystem instance = std::make_shared<Disk>();
  return instance;
}

}  // namespace pwc::source
