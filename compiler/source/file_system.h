// Every read of the compiler goes through a FileSystem. So the same compiler runs on the disk, on
// git's index and on an editor's buffers, and what it has read can be recorded.

#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <system_error>
#include <vector>

namespace pwc::source {

using FileType = std::filesystem::file_type;

// A path that ends in a link stands either for the link's target or for the link itself.
enum class Links : std::uint8_t { Follow, Keep };

struct Status {
  FileType type = FileType::not_found;

  // The error is set when nothing is found at the path, and says why.
  std::error_code error;

  // Only a link has a target, which is as the link spells it.
  std::filesystem::path target;
};

struct Contents {
  std::string bytes;
  std::error_code error;
};

struct FolderEntry {
  // The path is the folder's as it was given, and then the entry's name.
  std::filesystem::path path;

  // Links are not followed.
  FileType type = FileType::none;
};

struct Listing {
  // The entries are in order of name. After an error there may be only some.
  std::vector<FolderEntry> entries;

  std::error_code error;
};

// Any number of threads may use a FileSystem at once. Failures are returned, and never thrown.
class FileSystem {
 public:
  FileSystem() = default;
  FileSystem(const FileSystem&) = delete;
  FileSystem& operator=(const FileSystem&) = delete;
  virtual ~FileSystem() = default;

  virtual Status status(const std::filesystem::path& path, Links links) const = 0;

  // A read gives the first `limit` bytes of a file, as they are saved.
  virtual Contents read(const std::filesystem::path& path, std::size_t limit) const = 0;

  virtual Listing list(const std::filesystem::path& folder) const = 0;

  // The links in an absolute path are followed, for as much of it as exists. The result is empty if
  // the path can be opened, but nothing tells where it leads.
  virtual std::filesystem::path resolve(const std::filesystem::path& path) const = 0;

  // An absolute path is within the boundary if it leads where reading is allowed. It need not
  // exist.
  virtual bool is_within_boundary(const std::filesystem::path& /*path*/) const { return true; }

  // These three follow links.
  bool exists(const std::filesystem::path& path) const {
    return !status(path, Links::Follow).error;
  }

  bool is_file(const std::filesystem::path& path) const {
    return status(path, Links::Follow).type == FileType::regular;
  }

  bool is_folder(const std::filesystem::path& path) const {
    return status(path, Links::Follow).type == FileType::directory;
  }

  bool is_link(const std::filesystem::path& path) const {
    return status(path, Links::Keep).type == FileType::symlink;
  }
};

using SharedFileSystem = std::shared_ptr<const FileSystem>;

// The disk remembers nothing, so each answer is as of the time of asking.
const SharedFileSystem& disk();

}  // namespace pwc::source
