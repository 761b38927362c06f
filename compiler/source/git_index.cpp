// The index is read by git itself. Debian's libgit2 cannot read a split or a sparse one.

#include "compiler/source/git_index.h"

#include <cstdlib>
#include <mutex>
#include <optional>
#include <sstream>
#include <utility>

#include <fmt/core.h>

#include "compiler/source/boundary.h"
#include "compiler/source/git_process.h"
#include "compiler/source/overlay.h"

namespace pwc::source {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view link_mode = "120000";
constexpr std::string_view submodule_mode = "160000";

// One process gives the contents of all files, as they are asked for.
class BlobReader {
 public:
  explicit BlobReader(GitRepository repository) : repository_(std::move(repository)) {}

  Contents read(const std::string& id) {
    const std::lock_guard lock(mutex_);
    if (!start()) {
      return {.error = make_error_code(std::errc::io_error)};
    }
    git_->write(id + "\n");

    // The answer is "ID missing", or else "ID blob SIZE", the bytes and a line end.
    std::istringstream header(git_->read_until('\n'));
    std::string word;
    std::size_t size = 0;

    if (header >> word >> word >> size) {
      if (std::string bytes(size + 1, '\0'); git_->read(bytes)) {
        bytes.pop_back();
        return {std::move(bytes)};
      }
    }
    return {.error = make_error_code(std::errc::io_error)};
  }

 private:
  // Most submodules hold no source, and need no process.
  bool start() {
    try {
      if (!git_) {
        git_.emplace(repository_, std::vector<std::string>{"cat-file", "--batch"},
                     GitProcess::Errors::Shown);
      }
      return true;
    } catch (const GitError&) {
      return false;
    }
  }

  GitRepository repository_;
  std::mutex mutex_;
  std::optional<GitProcess> git_;
};

std::optional<std::string> git_folder_of(const GitRepository& repository) {
  return output_of_git(repository, {"rev-parse", "--absolute-git-dir"}, GitProcess::Errors::Hidden);
}

// The result's folder is the top of the work tree. In a linked work tree, a hook's variables make
// git take any folder for the top, so it is looked for without them.
GitRepository repository_of(const fs::path& path) {
  fs::path folder = fs::absolute(path);
  while (!disk()->is_folder(folder)) {
    folder = folder.parent_path();
  }

  const GitRepository named{fs::current_path(), /*takes_variables=*/true};
  const bool has_named_tree = std::getenv("GIT_WORK_TREE") != nullptr;
  const GitRepository found = has_named_tree ? named : GitRepository{folder};

  const std::optional<std::string> top = output_of_git(found, {"rev-parse", "--show-toplevel"});
  if (!top) {
    throw GitError(fmt::format("git finds no work tree that holds `{}`", path.string()));
  }

  const std::optional<std::string> named_git_folder = git_folder_of(named);
  return {*top, !named_git_folder || named_git_folder == git_folder_of(found)};
}

// The files are listed as what differs from an empty tree. Unlike `ls-files`, this leaves out those
// of `git add -N`, as a commit does. Without a commit, the files are those of the index.
std::optional<std::string> list_files(const GitRepository& repository, const std::string& commit) {
  const auto errors = commit.empty() ? GitProcess::Errors::Shown : GitProcess::Errors::Hidden;
  const std::string empty_tree =
      output_of_git(repository, {"hash-object", "-t", "tree", "/dev/null"}, errors).value_or("");

  std::vector<std::string> words{"diff-index", "--cached", "--ita-invisible-in-index", empty_tree};
  if (!commit.empty()) {
    words = {"diff-tree", "-r", empty_tree, commit};
  }
  words.insert(words.begin() + 1, {"-z", "--ignore-submodules=none"});
  return output_of_git(repository, std::move(words), errors);
}

void add_files(const GitRepository& repository, const std::string& listing, Overlay& index);

void add_submodule(const fs::path& folder, const std::string& commit, Overlay& index) {
  const GitRepository repository{folder};
  const std::optional<std::string> listing =
      disk()->exists(folder / ".git") ? list_files(repository, commit) : std::nullopt;

  if (listing) {
    add_files(repository, *listing, index);
  } else {
    index.add(folder, {FileType::directory});
  }
}

void add_files(const GitRepository& repository, const std::string& listing, Overlay& index) {
  const auto blobs = std::make_shared<BlobReader>(repository);
  index.add(repository.folder, {.is_opaque = true});

  // Each entry is ":OLD_MODE MODE OLD_ID ID STATUS", a NUL, the path and a NUL.
  std::istringstream entries(listing);
  std::string old;
  std::string mode;
  std::string id;
  std::string name;

  for (char status = 0;
       std::getline((entries >> old >> mode >> old >> id >> status).ignore(), name, '\0');) {
    const fs::path path = repository.folder / name;

    if (status == 'U') {
      throw GitError(fmt::format(
          "`{}` has a merge conflict, so it is not staged\nhelp: resolve it, and `git add` it",
          name));
    }

    if (mode == submodule_mode) {
      add_submodule(path, id, index);
    } else if (mode == link_mode) {
      index.add(path, {.type = FileType::symlink, .link_target = blobs->read(id).bytes});
    } else {
      index.add(path, {FileType::regular, [blobs, id] { return blobs->read(id); }});
    }
  }
}

}  // namespace

SharedFileSystem git_index(const std::vector<fs::path>& paths) {
  const GitRepository repository = repository_of(paths.front());
  const std::optional<std::string> listing = list_files(repository, "");
  if (!listing) {
    throw GitError(fmt::format("git cannot read the index of `{}`", repository.folder.string()));
  }

  const auto index = std::make_shared<Overlay>(disk());
  add_files(repository, *listing, *index);

  const SharedFileSystem work_tree = confine(index, {repository.folder});
  const bool has_current_folder = index->exists(fs::current_path());

  for (const fs::path& path : paths) {
    const fs::path whole =
        has_current_folder ? fs::absolute(path) : fs::absolute(path).lexically_normal();
    if (!index->exists(whole) || !work_tree->is_within_boundary(index->resolve(whole))) {
      throw GitError(fmt::format("git's index has no `{}`", path.string()));
    }
  }

  // Relative paths lead through the current folder, even if nothing in it is tracked.
  if (!has_current_folder) {
    index->add(fs::current_path(), {.is_opaque = true});
  }
  return index;
}

}  // namespace pwc::source
