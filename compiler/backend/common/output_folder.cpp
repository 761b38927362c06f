#include "compiler/backend/common/output_folder.h"

#include <fstream>
#include <optional>
#include <stdexcept>

#include <fmt/core.h>

#include "compiler/backend/common/temporary_file.h"

namespace pwc::backend {
namespace {

namespace fs = std::filesystem;

// Files are written here before they are moved into place. The folder lasts as long as this object.
class StagingFolder {
 public:
  explicit StagingFolder(const fs::path& output) : folder_(output / ".pwc-drafts") {
    // A build that was killed leaves its files here.
    fs::remove_all(folder_);
    fs::create_directories(folder_);
  }

  StagingFolder(const StagingFolder&) = delete;
  StagingFolder& operator=(const StagingFolder&) = delete;

  ~StagingFolder() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }

  void add(const GeneratedFile& file, const fs::path& destination) {
    const fs::path temporary = folder_ / std::to_string(moves_.size());
    if (const std::error_code error = write_temporary_file(temporary, file.content, destination,
                                                           {.is_executable = file.is_executable})) {
      throw std::runtime_error(
          fmt::format("cannot write `{}`: {}", destination.string(), error.message()));
    }
    moves_.emplace_back(temporary, destination);
  }

  // The files are moved in the order in which they were added.
  void move_into_place() {
    for (const auto& [temporary, destination] : moves_) {
      fs::create_directories(destination.parent_path());
      fs::rename(temporary, destination);
    }
    moves_.clear();
  }

 private:
  fs::path folder_;
  std::vector<std::pair<fs::path, fs::path>> moves_;
};

bool holds_content(const fs::path& path, const std::string& content) {
  std::error_code missing;
  if (fs::file_size(path, missing) != content.size()) {
    return false;
  }

  std::string found(content.size(), '\0');
  return std::ifstream(path, std::ios::binary).read(found.data(), std::ssize(found)) &&
         found == content;
}

bool is_up_to_date(const fs::path& path, const GeneratedFile& file) {
  const bool is_executable =
      (fs::status(path).permissions() & fs::perms::owner_exec) != fs::perms::none;
  return holds_content(path, file.content) && is_executable == file.is_executable;
}

// An obstacle is what would be lost, or would stop the build half way, if the file were written.
std::optional<fs::path> obstacle(const GeneratedFile& file, const fs::path& folder,
                                 const project::Manifest& generated) {
  const fs::path path = folder / file.path;
  const fs::file_status status = fs::symlink_status(path);
  if (fs::exists(status)) {
    const bool may_replace =
        generated.files.contains(file.path) || holds_content(path, file.content);
    return may_replace && !fs::is_directory(status) ? std::nullopt : std::optional(path);
  }

  for (fs::path above = fs::path(file.path).parent_path(); !above.empty();
       above = above.parent_path()) {
    if (fs::exists(fs::symlink_status(folder / above)) && !fs::is_directory(folder / above)) {
      return folder / above;
    }
  }
  return std::nullopt;
}

// The file is removed with the folders that this leaves empty. No build makes a link, so what lies
// behind one is the user's, whatever the manifest says.
void remove_generated(const fs::path& file, const fs::path& folder) {
  for (fs::path above = file.parent_path(); !above.empty(); above = above.parent_path()) {
    if (fs::is_symlink(folder / above)) {
      return;
    }
  }

  if (fs::is_regular_file(fs::symlink_status(folder / file))) {
    fs::remove(folder / file);
  }

  for (fs::path above = file.parent_path(); !above.empty(); above = above.parent_path()) {
    if (fs::is_directory(fs::symlink_status(folder / above)) && fs::is_empty(folder / above)) {
      fs::remove(folder / above);
    }
  }
}

void replace_files(const GeneratedFiles& files, const project::Owner& owner,
                   const fs::path& folder) {
  const project::Manifest before = project::read_manifest(folder, *source::disk());
  project::Manifest after{.owner = owner};

  for (const GeneratedFile& file : files) {
    if (!project::is_manifest_path(file.path) || !after.files.insert(file.path).second) {
      throw std::logic_error(fmt::format("`{}` is no path for a generated file", file.path));
    }
    if (const std::optional<fs::path> path = obstacle(file, folder, before)) {
      throw std::runtime_error(
          fmt::format("`{}` is in the way, and pwc did not write it\n"
                      "help: move it, or choose another folder with -o",
                      path->string()));
    }
  }

  StagingFolder staged(folder);
  const auto stage_manifest = [&](const project::Manifest& manifest) {
    staged.add({.content = project::format_manifest(manifest)}, folder / project::manifest_name);
  };

  // Wherever the build is killed, the manifest lists all that the next one has to replace.
  project::Manifest both = after;
  both.files.insert(before.files.begin(), before.files.end());
  if (both != before) {
    stage_manifest(both);
  }

  for (const GeneratedFile& file : files) {
    if (!is_up_to_date(folder / file.path, file)) {
      staged.add(file, folder / file.path);
    }
  }
  staged.move_into_place();

  for (const std::string& path : before.files) {
    if (!after.files.contains(path)) {
      remove_generated(path, folder);
    }
  }
  if (both != after) {
    stage_manifest(after);
    staged.move_into_place();
  }
}

}  // namespace

void write_folder(const GeneratedFiles& files, const project::Owner& owner,
                  const fs::path& folder) {
  try {
    replace_files(files, owner, folder);
  } catch (const fs::filesystem_error& error) {
    throw std::runtime_error(
        fmt::format("cannot write to `{}`: {}", folder.string(), error.code().message()));
  }
}

}  // namespace pwc::backend
