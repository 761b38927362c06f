#include "runtime/cli/daemon.h"

#include <cerrno>
#include <cstring>

#include <absl/strings/ascii.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include "runtime/support/files.h"
#include "runtime/terminal/program.h"

namespace pwc::run_cli {
namespace {

support::Descriptor open_with_folder(const std::filesystem::path& path, mode_t mode) {
  std::error_code shown_by_open;
  std::filesystem::create_directories(path.parent_path(), shown_by_open);

  support::Descriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, mode));
  if (!file.is_open()) {
    throw terminal::Failure(
        fmt::format("cannot write {}: {}", path.string(), std::strerror(errno)));
  }
  return file;
}

}  // namespace

PidFile::PidFile(const std::filesystem::path& path) : file_(open_with_folder(path, 0666)) {
  if (::flock(file_.number(), LOCK_EX | LOCK_NB) != 0) {
    std::string holder = support::read_rest(file_.number());
    absl::StripAsciiWhitespace(&holder);
    throw terminal::Failure(fmt::format("a worker with {} is {}", path.string(),
                                        holder.empty()
                                            ? "still waiting for its jobs to end"
                                            : "running as " + holder + "; stop it first"));
  }
  clear();
}

void PidFile::write(pid_t process) {
  if (const auto error = support::write_all(file_.number(), fmt::format("{}\n", process))) {
    throw terminal::Failure(
        fmt::format("cannot write the worker's process id: {}", error.message()));
  }
}

void PidFile::clear() {
  [[maybe_unused]] const int failure_is_harmless = ::ftruncate(file_.number(), 0);
}

pid_t detach(const std::filesystem::path& log, bool is_shared) {
  const support::Descriptor output = open_with_folder(log, is_shared ? 0666 : 0600);
  const support::Descriptor input(::open("/dev/null", O_RDONLY | O_CLOEXEC));

  const pid_t child = ::fork();
  if (child < 0) {
    throw terminal::Failure(fmt::format("cannot start the worker: {}", std::strerror(errno)));
  }

  if (child == 0) {
    ::setsid();
    ::dup2(input.number(), STDIN_FILENO);
    ::dup2(output.number(), STDOUT_FILENO);
    ::dup2(output.number(), STDERR_FILENO);
  }
  return child;
}

}  // namespace pwc::run_cli
