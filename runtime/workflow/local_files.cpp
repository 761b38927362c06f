// The `fs` commands work on this host's own files here, with the meaning that they have on HDFS.

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <set>
#include <stdexcept>

#include <absl/strings/numbers.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <grp.h>
#include <sys/stat.h>

#include "runtime/plan/mounts.h"
#include "runtime/workflow/errors.h"
#include "runtime/workflow/file_system.h"
#include "runtime/workflow/glob.h"

namespace pwc::workflow {
namespace {

namespace fs = std::filesystem;

void check_call(bool has_succeeded, const char* what, const fs::path& path) {
  if (!has_succeeded) {
    throw fs::filesystem_error(what, path, std::error_code(errno, std::generic_category()));
  }
}

gid_t group_named(const std::string& name) {
  std::vector<char> buffer(1 << 20);
  group entry{};
  group* found = nullptr;
  ::getgrnam_r(name.c_str(), &entry, buffer.data(), buffer.size(), &found);

  if (found == nullptr && !absl::SimpleAtoi(name, &entry.gr_gid)) {
    throw StepError("FS014", fmt::format("this host has no group `{}`", name));
  }
  return entry.gr_gid;
}

bool is_within(const fs::path& inner, const fs::path& outer) {
  return std::ranges::mismatch(outer, inner).in1 == outer.end();
}

// A link in a folder is left alone, since it may lead anywhere.
std::vector<fs::path> paths_to_depth(const fs::path& path, FileChange::Depth depth) {
  std::vector<fs::path> paths{path};
  if (depth == FileChange::Depth::Itself || !fs::is_directory(path)) {
    return paths;
  }

  for (fs::recursive_directory_iterator entry(path); entry != fs::end(entry); ++entry) {
    if (!entry->is_symlink()) {
      paths.push_back(entry->path());
    }
    if (depth == FileChange::Depth::Children) {
      entry.disable_recursion_pending();
    }
  }

  // A folder's new mode may shut out this process.
  std::ranges::reverse(paths);
  return paths;
}

// Mounts may be on different disks. The target never shows half of a copy.
void copy_into_place(const fs::path& source, const fs::path& target) {
  const fs::path partial = target.parent_path() / ("." + target.filename().string() + ".copying");
  fs::remove_all(partial);
  fs::copy(source, partial, fs::copy_options::recursive | fs::copy_options::copy_symlinks);
  fs::rename(partial, target);
}

void move_file(const fs::path& source, const fs::path& target) {
  std::error_code error = std::make_error_code(std::errc::file_exists);
  if (!fs::exists(fs::symlink_status(target))) {
    fs::rename(source, target, error);
  }

  if (error == std::errc::cross_device_link) {
    copy_into_place(source, target);
    fs::remove_all(source);
  } else if (error) {
    throw fs::filesystem_error("cannot move", source, target, error);
  }
}

// As in Hadoop, the path is kept below `.Trash/Current`, and what is in the trash already goes.
void move_to_trash(const fs::path& path, const fs::path& root, const fs::path& home) {
  // A pattern for all that is in a mount was not written with the trash in mind.
  if (path == home / ".Trash") {
    return;
  }
  if (is_within(path, home / ".Trash")) {
    fs::remove_all(path);
    return;
  }

  const fs::path first_choice = home / ".Trash/Current" / path.lexically_relative(root);
  fs::path target = first_choice;
  for (int number = 2; fs::exists(fs::symlink_status(target)); ++number) {
    target = fmt::format("{}.{}", first_choice.native(), number);
  }

  fs::create_directories(target.parent_path());
  move_file(path, target);
}

// A link in the target is replaced, and never written through.
void copy_over(const fs::path& source, const fs::path& target) {
  for (const auto& entry : fs::recursive_directory_iterator(source)) {
    const fs::path place = target / entry.path().lexically_relative(source);

    if (!fs::is_directory(entry.symlink_status())) {
      copy_into_place(entry.path(), place);
    } else if (!fs::is_directory(fs::symlink_status(place))) {
      fs::remove(place);
      fs::create_directory(place);
    }
  }
}

class LocalFiles final : public FileSystem {
 public:
  explicit LocalFiles(StepWorkspace& workspace) : workspace_(workspace) {}

  void apply(const FileChange& change) override {
    workspace_.log_command(describe(change));

    switch (change.kind) {
      case FileChange::Kind::Delete:
        remove(change);
        break;
      case FileChange::Kind::MakeFolder:
        if (!status(change.path)) {
          fs::create_directories(path_of(change.path));
        }
        break;
      case FileChange::Kind::Move:
        move(change);
        break;
      case FileChange::Kind::ChangeMode:
      case FileChange::Kind::ChangeGroup:
        change_rights(change);
        break;
      case FileChange::Kind::Touch:
        touch(change.path);
        break;
      case FileChange::Kind::SetReplication:
        break;
    }
  }

  bool has_match(const std::string& pattern) override { return !matches(pattern).empty(); }

  std::optional<FileStatus> status(const std::string& uri) override {
    const fs::path path = path_of(uri);
    if (!fs::exists(path)) {
      return std::nullopt;
    }
    return FileStatus{fs::is_directory(path), size_of(path)};
  }

  std::int64_t folder_size(const std::string& uri) override {
    std::int64_t size = 0;
    for (const auto& entry : fs::directory_iterator(path_of(uri))) {
      size += size_of(entry.path());
    }
    return size;
  }

  std::int64_t block_size(const std::string& uri) override {
    const fs::path path = path_of(uri);

    struct stat status {};

    check_call(::stat(path.c_str(), &status) == 0, "cannot read the status", path);
    return status.st_blksize;
  }

  fs::path fetch(const std::string& uri, const fs::path& /*spare*/) override {
    if (!status(uri)) {
      throw StepError("JA008", fmt::format("the file `{}` does not exist", uri));
    }
    return path_of(uri);
  }

  void put(const fs::path& source, const std::string& uri) override {
    fs::create_directories(path_of(uri));
    copy_over(source, path_of(uri));
  }

  bool remove_file(const std::string& uri) override {
    const fs::path path = path_of(uri);
    if (fs::is_directory(fs::symlink_status(path))) {
      return false;
    }

    workspace_.log_command(describe({.path = uri}));
    if (fs::exists(fs::symlink_status(path))) {
      fs::remove(path);
    }
    return true;
  }

 private:
  static std::int64_t size_of(const fs::path& path) {
    return fs::is_regular_file(path) ? static_cast<std::int64_t>(fs::file_size(path)) : 0;
  }

  plan::LocalPlace place_of(const std::string& uri) const {
    const auto place = plan::local_place(workspace_.context().mounts(), uri);
    if (!place || uri.empty()) {
      throw std::invalid_argument(fmt::format("`{}` is no path on this host", uri));
    }
    return *place;
  }

  fs::path path_of(const std::string& uri) const {
    const plan::LocalPlace place = place_of(uri);
    const fs::path path = fs::absolute(fs::path(place.folder) / place.path);
    return path.has_filename() ? path : path.parent_path();
  }

  std::vector<fs::path> matches(const std::string& pattern) const {
    std::set<fs::path> paths;
    for (const std::string& plain : expand_braces(pattern)) {
      const plan::LocalPlace place = place_of(plain);
      const std::vector<fs::path> found = match_files(fs::absolute(place.folder), place.path);
      paths.insert(found.begin(), found.end());
    }
    return {paths.begin(), paths.end()};
  }

  // A pattern, a link or another name for a folder can reach what the path's text does not show.
  std::vector<fs::path> removable(const FileChange& change) const {
    std::vector<fs::path> paths = matches(change.path);
    for (const fs::path& path : paths) {
      const fs::path real = fs::is_symlink(path)
                                ? fs::canonical(path.parent_path()) / path.filename()
                                : fs::canonical(path);
      for (const plan::Mount& mount : workspace_.context().mounts()) {
        const fs::path root = fs::absolute(mount.folder);
        if (is_within(fs::weakly_canonical(root), real) ||
            is_within(root.lexically_normal(), real)) {
          refuse(change, fmt::format("it is or holds the root of the mount {}", mount.prefix));
        }
      }
      if (is_within(fs::weakly_canonical(workspace_.folder_path()), real)) {
        refuse(change, "it holds this runtime's own files");
      }
    }
    return paths;
  }

  void remove(const FileChange& change) const {
    for (const fs::path& path : removable(change)) {
      if (change.skips_trash) {
        fs::remove_all(path);
      } else {
        const fs::path root = fs::absolute(place_of(change.path).folder);
        move_to_trash(path, root, root == "/" ? home_folder(change) : root);
      }
    }
  }

  static fs::path home_folder(const FileChange& change) {
    const char* home = std::getenv("HOME");
    if (home == nullptr || *home != '/') {
      refuse(change, "its trash is in the home folder, and HOME names none");
    }
    return home;
  }

  void move(const FileChange& change) const {
    const std::vector<fs::path> sources = removable(change);
    const fs::path target = path_of(change.argument);
    const bool is_into_folder = fs::is_directory(target);

    if (sources.empty() && !(change.is_repeated && fs::exists(target))) {
      throw StepError("FS006", fmt::format("cannot move `{}`: it does not exist", change.path));
    }
    if (sources.size() > 1 && !is_into_folder) {
      throw StepError("FS012", fmt::format("cannot move several files to `{}`: it is no folder",
                                           change.argument));
    }

    for (const fs::path& source : sources) {
      move_file(source, is_into_folder ? target / source.filename() : target);
    }
  }

  void change_rights(const FileChange& change) const {
    const bool is_mode = change.kind == FileChange::Kind::ChangeMode;
    const unsigned value = is_mode ? parse_mode(change.argument) : group_named(change.argument);

    const std::vector<fs::path> roots = matches(change.path);
    if (roots.empty()) {
      throw StepError("FS009", fmt::format("cannot {} `{}`: it does not exist",
                                           plan::name_of(change.kind), change.path));
    }

    for (const fs::path& root : roots) {
      for (const fs::path& path : paths_to_depth(root, change.depth)) {
        const int result = is_mode ? ::chmod(path.c_str(), value)
                                   : ::chown(path.c_str(), static_cast<uid_t>(-1), value);
        check_call(result == 0, "cannot change the rights", path);
      }
    }
  }

  void touch(const std::string& uri) const {
    const fs::path path = path_of(uri);
    if (fs::is_directory(path) || size_of(path) > 0) {
      throw StepError(failure_code(FileChange::Kind::Touch),
                      fmt::format("cannot touchz `{}`: it is no empty file", uri));
    }

    fs::create_directories(path.parent_path());
    const support::Descriptor file(
        ::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    check_call(file.is_open(), "cannot make the file", path);
  }

  StepWorkspace& workspace_;
};

}  // namespace

std::unique_ptr<FileSystem> local_files(StepWorkspace& workspace) {
  return std::make_unique<LocalFiles>(workspace);
}

}  // namespace pwc::workflow
