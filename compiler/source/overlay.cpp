#include "compiler/source/overlay.h"

#include <algorithm>
#include <deque>
#include <utility>

namespace pwc::source {
namespace {

namespace fs = std::filesystem;

// Linux follows no more links than this in one path.
constexpr int max_links = 40;

Status failed_status(std::errc error) {
  return {.error = make_error_code(error)};
}

}  // namespace

Overlay::Overlay(SharedFileSystem base) : base_(std::move(base)) {}

void Overlay::add_buffer(const fs::path& path, std::string bytes) {
  add(resolve(path), {FileType::regular, [bytes = std::move(bytes)] { return Contents{bytes}; }});
}

void Overlay::add(const fs::path& path, Node node) {
  fs::path folder = path.root_path();
  for (const fs::path& name : path.parent_path().relative_path()) {
    nodes_[folder].try_emplace(name, Node{.is_opaque = is_opaque(folder)});
    folder /= name;
  }
  nodes_[folder][path.filename()] = std::move(node);
}

Status Overlay::status(const fs::path& path, Links links) const {
  return walk(path, links).status;
}

Contents Overlay::read(const fs::path& path, std::size_t limit) const {
  const Destination file = walk(path, Links::Follow);
  if (file.status.error) {
    return {.error = file.status.error};
  }
  if (file.status.type == FileType::directory) {
    return {.error = make_error_code(std::errc::is_a_directory)};
  }

  const Node* node = find(file.path);
  Contents contents = node != nullptr ? node->fetch() : base_->read(file.path, limit);
  contents.bytes.resize(std::min(contents.bytes.size(), limit));
  return contents;
}

Listing Overlay::list(const fs::path& folder) const {
  const Destination found = walk(folder, Links::Follow);
  if (found.status.error) {
    return {.error = found.status.error};
  }
  if (found.status.type != FileType::directory) {
    return {.error = make_error_code(std::errc::not_a_directory)};
  }

  Listing listing;
  std::map<std::string, FileType> types;

  if (!is_opaque(found.path) && base_->is_folder(found.path)) {
    const Listing below = base_->list(found.path);
    listing.error = below.error;
    for (const FolderEntry& entry : below.entries) {
      types[entry.path.filename()] = entry.type;
    }
  }
  if (const auto own = nodes_.find(found.path); own != nodes_.end()) {
    for (const auto& [name, node] : own->second) {
      types[name] = node.type;
    }
  }

  for (const auto& [name, type] : types) {
    listing.entries.push_back({folder / name, type});
  }
  return listing;
}

fs::path Overlay::resolve(const fs::path& path) const {
  fs::path existing = path;
  Destination found = walk(existing, Links::Follow);

  while (found.status.error && existing.has_relative_path()) {
    existing = existing.parent_path();
    found = walk(existing, Links::Follow);
  }

  if (existing == path) {
    return found.path;
  }
  return (found.path / path.lexically_relative(existing)).lexically_normal();
}

// A link in the base may lead into the overlay, and one in the overlay out of it. So the path is
// followed here, a name at a time.
Overlay::Destination Overlay::walk(const fs::path& path, Links links) const {
  std::error_code error;
  const fs::path absolute = fs::absolute(path, error);
  if (error) {
    return {.status = failed_status(std::errc::no_such_file_or_directory)};
  }

  std::deque<fs::path> names(absolute.begin(), absolute.end());
  Destination here{.status = {FileType::directory}};
  int links_followed = 0;

  while (!names.empty() && !here.status.error) {
    const fs::path name = std::move(names.front());
    names.pop_front();

    if (here.status.type != FileType::directory) {
      here.status = failed_status(std::errc::not_a_directory);
    } else if (name == "/") {
      here.path = name;
    } else if (name == "..") {
      here.path = here.path.parent_path();
    } else if (!name.empty() && name != ".") {
      Status entry = status_of_entry(here.path / name);

      if (entry.type != FileType::symlink || (names.empty() && links == Links::Keep)) {
        here = {here.path / name, std::move(entry)};
      } else if (++links_followed > max_links) {
        here.status = failed_status(std::errc::too_many_symbolic_link_levels);
      } else {
        names.insert(names.begin(), entry.target.begin(), entry.target.end());
      }
    }
  }
  return here;
}

Status Overlay::status_of_entry(const fs::path& path) const {
  if (const Node* node = find(path)) {
    return {.type = node->type, .target = node->link_target};
  }
  return is_opaque(path.parent_path()) ? failed_status(std::errc::no_such_file_or_directory)
                                       : base_->status(path, Links::Keep);
}

const Overlay::Node* Overlay::find(const fs::path& path) const {
  const auto folder = nodes_.find(path.parent_path());
  if (folder == nodes_.end()) {
    return nullptr;
  }

  const auto node = folder->second.find(path.filename());
  return node != folder->second.end() ? &node->second : nullptr;
}

bool Overlay::is_opaque(const fs::path& folder) const {
  const Node* node = find(folder);
  return node != nullptr && node->is_opaque;
}

}  // namespace pwc::source
