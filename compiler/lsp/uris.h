// The server knows a file by a path that leads through no linked folder. A client may know it by
// one that does, and gets its own spelling back.

#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "compiler/source/file_system.h"

namespace pwc::lsp {

// A URI of any other scheme than `file` has no path.
std::optional<std::filesystem::path> path_in_uri(std::string_view uri);

// A folder is within itself. Both paths are absolute and normal.
bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder);

class Uris {
 public:
  explicit Uris(source::SharedFileSystem file_system) : file_system_(std::move(file_system)) {}

  // These take a path as the client spells it, and note that spelling.
  std::filesystem::path add_file(const std::filesystem::path& spelt);
  std::filesystem::path add_folder(const std::filesystem::path& spelt);

  // A file that is itself a link keeps its name, since the project has it under that name.
  std::filesystem::path real_path(const std::filesystem::path& path);

  std::string uri_of(const std::filesystem::path& real) const;

  // The links on the disk may have changed.
  void forget_links() { real_folders_.clear(); }

 private:
  const std::filesystem::path& real_folder(const std::filesystem::path& folder);

  source::SharedFileSystem file_system_;
  std::map<std::string, std::filesystem::path> real_folders_;

  // The key is a real folder.
  std::map<std::filesystem::path, std::filesystem::path> spellings_;
};

}  // namespace pwc::lsp
