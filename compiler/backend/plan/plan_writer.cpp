#include "compiler/backend/plan/plan_writer.h"

#include <cerrno>
#include <cstdio>

#include <absl/cleanup/cleanup.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "compiler/backend/common/temporary_file.h"
#include "runtime/plan/codec/plan_file.h"
#include "runtime/support/files.h"

namespace pwc::backend {
namespace {

namespace fs = std::filesystem;

// `/dev/stdout` is a link to whatever the shell has opened, which may well be a file.
bool is_standard_output(const fs::path& path) {
  struct stat named {};

  struct stat output {};

  std::error_code missing;
  return fs::is_symlink(path, missing) && ::stat(path.c_str(), &named) == 0 &&
         ::fstat(STDOUT_FILENO, &output) == 0 && named.st_dev == output.st_dev &&
         named.st_ino == output.st_ino;
}

std::error_code write_to_stream(const fs::path& path, const std::string& bytes) {
  const int stream = ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
  if (stream < 0) {
    return {errno, std::generic_category()};
  }

  const absl::Cleanup close = [&] { ::close(stream); };
  return support::write_all(stream, bytes);
}

// An empty file is what `mktemp` leaves for the purpose.
bool may_replace(const fs::path& path) {
  std::error_code missing;
  return fs::is_regular_file(path, missing) && (fs::is_empty(path) || plan::is_plan_file(path));
}

std::error_code replace_file(fs::path path, const std::string& bytes) {
  // A link stays a link, even if there is nothing at its end yet.
  std::error_code error;
  while (fs::is_symlink(path, error)) {
    path = path.parent_path() / fs::read_symlink(path);
  }

  fs::path temporary = path;
  temporary += "." + std::to_string(::getpid()) + ".tmp";

  // A build that was killed leaves this file, and in a container each build has the same id.
  if (may_replace(temporary)) {
    fs::remove(temporary, error);
  }

  error = write_temporary_file(temporary, bytes, path, {.is_synced = true});
  if (!error) {
    fs::rename(temporary, path, error);
    std::remove(temporary.c_str());
  }
  return error;
}

}  // namespace

void write_plan_file(const std::string& bytes, const fs::path& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);

  if (is_standard_output(path)) {
    error = support::write_all(STDOUT_FILENO, bytes);
  } else if (fs::is_character_file(status) || fs::is_fifo(status)) {
    error = write_to_stream(path, bytes);
  } else if (status.type() == fs::file_type::not_found || may_replace(path)) {
    error = replace_file(path, bytes);
  } else if (!error) {
    throw plan::PlanError("`" + path.string() +
                          "` is in the way, and is no plan\n"
                          "help: move it, or choose another file with -o");
  }

  if (error) {
    throw plan::PlanError(path.string() + ": cannot write the plan: " + error.message());
  }
}

}  // namespace pwc::backend
