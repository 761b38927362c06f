#include "compiler/cli/file_changes.h"

#include <cstdio>

#include <absl/cleanup/cleanup.h>
#include <fmt/core.h>
#include <unistd.h>

#include "compiler/backend/common/temporary_file.h"
#include "compiler/source/file_system.h"
#include "runtime/support/prose.h"
#include "runtime/terminal/program.h"

namespace pwc::cli {
namespace {

namespace fs = std::filesystem;

void require_written(const fs::path& path, std::error_code error) {
  if (error) {
    throw terminal::Failure(
        fmt::format("cannot write `{}`: {}", shown_path(path), error.message()));
  }
}

bool is_as_before(const FileChange& change) {
  const source::FileSystem& disk = *source::disk();
  const source::FileType type = disk.status(change.path, source::Links::Keep).type;

  if (!change.before) {
    return type == source::FileType::not_found;
  }
  return type == source::FileType::regular &&
         disk.read(change.path, SIZE_MAX).bytes == *change.before;
}

}  // namespace

void make_changes(const std::vector<FileChange>& changes) {
  std::vector<fs::path> temporaries;
  const absl::Cleanup remove_temporaries = [&] {
    for (const fs::path& path : temporaries) {
      std::remove(path.c_str());
    }
  };

  for (const FileChange& change : changes) {
    std::error_code missing;
    const fs::file_status status = fs::status(change.path, missing);
    const bool is_executable =
        !missing && (status.permissions() & fs::perms::owner_exec) != fs::perms::none;

    const fs::path temporary =
        change.path.parent_path() / fmt::format(".pwc-{}-{}.tmp", ::getpid(), temporaries.size());
    require_written(change.path, backend::write_temporary_file(
                                     temporary, change.after, change.path,
                                     {.is_executable = is_executable, .is_synced = true}));
    temporaries.push_back(temporary);
  }

  // The slow work is done, so no more than a moment lies between this look and the renaming.
  for (const FileChange& change : changes) {
    if (!is_as_before(change)) {
      throw terminal::Failure(fmt::format("`{}` has changed meanwhile, so nothing was written",
                                          shown_path(change.path)));
    }
  }

  for (std::size_t index = 0; index < changes.size(); ++index) {
    std::error_code error;
    fs::rename(temporaries[index], changes[index].path, error);
    require_written(changes[index].path, error);
  }
}

std::string shown_path(const fs::path& path) {
  return support::printable(
      fs::absolute(path).lexically_normal().lexically_proximate(fs::current_path()).native());
}

}  // namespace pwc::cli
