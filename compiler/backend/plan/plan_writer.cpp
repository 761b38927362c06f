#include "compiler/backend/plan/plan_writer.h"

#include <cerrno>
#include <cstdio>
#include <cstring>

#include <unistd.h>

namespace pwc::backend {
namespace {

namespace fs = std::filesystem;

// Gives the error number, or 0.
int write_file(const fs::path& path, const std::string& bytes, bool sync) {
  std::FILE* file = std::fopen(path.c_str(), "wbe");
  if (file == nullptr) {
    return errno;
  }

  const bool is_written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() &&
                          std::fflush(file) == 0 && (!sync || ::fsync(::fileno(file)) == 0);
  const int error = is_written ? 0 : errno;
  return std::fclose(file) != 0 && is_written ? errno : error;
}

int replace_file(const fs::path& path, const std::string& bytes) {
  fs::path draft = path;
  draft += "." + std::to_string(::getpid()) + ".tmp";

  int error = write_file(draft, bytes, /*sync=*/true);
  if (error == 0 && std::rename(draft.c_str(), path.c_str()) != 0) {
    error = errno;
  }
  if (error != 0) {
    std::remove(draft.c_str());
  }
  return error;
}

}  // namespace

void write_plan_file(const std::string& bytes, const fs::path& path) {
  // A link stays a link, and a device or pipe is written to, not replaced.
  std::error_code unresolved;
  const fs::path target = fs::canonical(path, unresolved);
  const int error = fs::is_other(fs::status(path, unresolved))
                        ? write_file(path, bytes, /*sync=*/false)
                        : replace_file(target.empty() ? path : target, bytes);

  if (error != 0) {
    throw plan::PlanError(path.string() + ": cannot write the plan: " + std::strerror(error));
  }
}

}  // namespace pwc::backend
