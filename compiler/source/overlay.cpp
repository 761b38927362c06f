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

// The path must be absolute. Splitting it as text is far quicker than as a `path`.
std::pair<std::string_view, std::string_view> folder_and_name(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  return {path.substr(0, std::max<std::size_t>(slash, 1)), path.substr(slash + 1)};
}

}  // namespace

Overlay::Overlay(SharedFileSystem base) : base_(std::move(base)) {}

void Overlay::add_buffer(const fs::path& path, std::string bytes) {
  add(resolve(path), {FileType::regular, [bytes = std::move(bytes)] { return Contents{bytes}; }});
}

void Overlay::add(const fs::path& path, Node node) {
  fs::path folder = path.root_path();
  for (const fs::path& name : path.parent_path().relative_path()) {
    nodes_[folder].try_emplace(name, Node{.is_opaque = is_opaque(folder.native())});
    folder /= name;
  }
  nodes_[folder][path.filename()] = std::move(node);
  walked_folders_.clear();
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

  const Node* node = find(file.path.native());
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

  Listing listing = list_base(found.path);
  const auto own = nodes_.find(found.path.native());
  if (own == nodes_.end() && found.path.native() == folder.native()) {
    return listing;
  }

  std::map<std::string, FileType> types;
  for (const FolderEntry& entry : std::exchange(listing.entries, {})) {
    types.emplace(folder_and_name(entry.path.native()).second, entry.type);
  }
  if (own != nodes_.end()) {
    for (const auto& [name, node] : own->second) {
      types[name] = node.type;
    }
  }

  for (const auto& [name, type] : types) {
    listing.entries.push_back({folder / name, type});
  }
  return listing;
}

Listing Overlay::list_base(const fs::path& folder) const {
  if (is_opaque(folder.native()) || !base_->is_folder(folder)) {
    return {};
  }

  Listing listing = base_->list(folder);
  const std::lock_guard lock(mutex_);
  for (const auto& [path, type] : listing.entries) {
    if (type == FileType::regular || type == FileType::directory) {
      listed_types_.emplace(path.native(), type);
    }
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

Overlay::Destination Overlay::walk(const fs::path& path, Links links) const {
  if (!path.is_absolute()) {
    std::error_code error;
    const fs::path absolute = fs::absolute(path, error);
    return error ? Destination{.status = failed_status(std::errc::no_such_file_or_directory)}
                 : walk(absolute, links);
  }

  const auto [folder, name] = folder_and_name(path.native());
  return walk_on(walk_to_folder(folder), name.empty() ? "." : name, links);
}

Overlay::Destination Overlay::walk_to_folder(std::string_view path) const {
  std::unique_lock lock(mutex_);
  if (const auto known = walked_folders_.find(path); known != walked_folders_.end()) {
    return known->second;
  }

  lock.unlock();
  Destination folder = walk_on({.status = {FileType::directory}}, path, Links::Follow);
  lock.lock();
  return walked_folders_.emplace(path, std::move(folder)).first->second;
}

// A link in the base may lead into the overlay, and one in the overlay out of it. So the path is
// followed here, a name at a time.
Overlay::Destination Overlay::walk_on(Destination here, const fs::path& rest, Links links) const {
  std::deque<fs::path> names(rest.begin(), rest.end());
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
      fs::path path = here.path / name;
      Status entry = status_of_entry(path);

      if (entry.type != FileType::symlink || (names.empty() && links == Links::Keep)) {
        here = {std::move(path), std::move(entry)};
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
  if (const Node* node = find(path.native())) {
    return {.type = node->type, .target = node->link_target};
  }
  if (is_opaque(folder_and_name(path.native()).first)) {
    return failed_status(std::errc::no_such_file_or_directory);
  }

  std::unique_lock lock(mutex_);
  if (const auto listed = listed_types_.find(path.native()); listed != listed_types_.end()) {
    return {listed->second};
  }
  lock.unlock();
  return base_->status(path, Links::Keep);
}

const Overlay::Node* Overlay::find(std::string_view path) const {
  const auto [folder_path, name] = folder_and_name(path);
  const auto folder = nodes_.find(folder_path);
  if (folder == nodes_.end()) {
    return nullptr;
  }

  const auto node = folder->second.find(name);
  return node != folder->second.end() ? &node->second : nullptr;
}

bool Overlay::is_opaque(std::string_view folder) const {
  const Node* node = find(folder);
  return node != nullptr && node->is_opaque;
}

}  // namespace pwc::source
