#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>

#include "compiler/source/file_system.h"

namespace pwc::source {

// An overlay lays files, links and folders over another file system. It is filled first, and only
// then shared. It remembers what the base has said of folders, so it serves one compilation: after
// an edit, an editor makes a new one.
class Overlay final : public FileSystem {
 public:
  struct Node {
    FileType type = FileType::directory;

    // A file's bytes are fetched each time that they are wanted, by any thread.
    std::function<Contents()> fetch;

    std::filesystem::path link_target;

    // An opaque folder hides what the base has in it, and any other adds to that.
    bool is_opaque = false;
  };

  explicit Overlay(SharedFileSystem base);

  // The bytes take the place of the file that an absolute path leads to, which need not exist.
  void add_buffer(const std::filesystem::path& path, std::string bytes);

  // The path is absolute and normal, and leads through no link. The folders that it lacks are
  // added, and those below an opaque folder are opaque.
  void add(const std::filesystem::path& path, Node node);

  Status status(const std::filesystem::path& path, Links links) const override;
  Contents read(const std::filesystem::path& path, std::size_t limit) const override;
  Listing list(const std::filesystem::path& folder) const override;
  std::filesystem::path resolve(const std::filesystem::path& path) const override;

 private:
  // A destination is where a path leads, and what is there.
  struct Destination {
    std::filesystem::path path;
    Status status;
  };

  Destination walk(const std::filesystem::path& path, Links links) const;
  Destination walk_to_folder(std::string_view path) const;
  Destination walk_on(Destination here, const std::filesystem::path& rest, Links links) const;
  Listing list_base(const std::filesystem::path& folder) const;
  Status status_of_entry(const std::filesystem::path& path) const;
  const Node* find(std::string_view path) const;
  bool is_opaque(std::string_view folder) const;

  SharedFileSystem base_;

  // The nodes are by folder, and then by name.
  std::map<std::string, std::map<std::string, Node, std::less<>>, std::less<>> nodes_;

  // Following a path takes a system call for each name. But most files share their folders, and
  // have been seen in a listing.
  mutable std::mutex mutex_;
  mutable std::map<std::string, Destination, std::less<>> walked_folders_;
  mutable std::unordered_map<std::string, FileType> listed_types_;
};

}  // namespace pwc::source
