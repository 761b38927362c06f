#include "runtime/process/sweep.h"

#include <csignal>
#include <string>
#include <utility>
#include <vector>

#include <absl/strings/numbers.h>
#include <fcntl.h>
#include <sys/file.h>

#include "runtime/process/descriptor.h"
#include "runtime/process/job_files.h"
#include "runtime/process/spawn.h"

namespace pwc::process {
namespace {

constexpr std::chrono::seconds grace_period(5);

struct LiveProcess {
  pid_t id = 0;
  pid_t session = 0;
  std::filesystem::path folder;
};

// Its line in /proc is `ID (NAME) STATE ...`, and the name may hold anything.
bool is_zombie(const std::filesystem::path& folder) {
  const std::string line = read_file(folder / "stat");
  const std::size_t name_end = line.rfind(") ");
  return name_end == std::string::npos || line[name_end + 2] == 'Z';
}

// Leaves out init's session, and this process's own: a job may have started this runtime.
std::vector<LiveProcess> other_processes() {
  std::vector<LiveProcess> processes;
  const pid_t own_session = ::getsid(0);

  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", unreadable)) {
    LiveProcess process{.folder = entry.path()};
    if (absl::SimpleAtoi(entry.path().filename().string(), &process.id)) {
      process.session = ::getsid(process.id);
    }
    if (process.session > 1 && process.session != own_session) {
      processes.push_back(std::move(process));
    }
  }
  return processes;
}

}  // namespace

Sweep::Sweep(std::optional<pid_t> session, std::optional<std::filesystem::path> log)
    : log_(std::move(log)), kill_time_(std::chrono::steady_clock::now() + grace_period) {
  // /proc shows a file by its real path.
  if (log_) {
    std::error_code absent;
    real_log_ = std::filesystem::canonical(*log_, absent);
  }
  if (session) {
    sessions_.insert(*session);
  }
}

bool Sweep::advance() {
  const bool was_locked = heeds_lock_ && is_log_locked();
  const std::vector<LiveProcess> processes = other_processes();

  for (const LiveProcess& process : processes) {
    if (log_ && !sessions_.contains(process.session) && is_marked(process.folder)) {
      sessions_.insert(process.session);
    }
  }

  // The number of a session that has ended may be given to another.
  std::set<pid_t> remaining;
  for (const LiveProcess& process : processes) {
    if (!sessions_.contains(process.session) || is_zombie(process.folder)) {
      continue;
    }

    remaining.insert(process.session);
    if (std::chrono::steady_clock::now() >= kill_time_) {
      ::kill(process.id, SIGKILL);
    } else if (!warned_.contains(process.session) && ::getpgid(process.id) != process.session) {
      ::kill(process.id, SIGTERM);
    }
  }

  // Each session is warned once, so what a process starts in order to clean up is left to work.
  for (const pid_t session : remaining) {
    if (warned_.insert(session).second) {
      ::kill(-session, SIGTERM);
    }
  }

  sessions_ = std::move(remaining);
  return sessions_.empty() && !was_locked;
}

bool Sweep::is_marked(const std::filesystem::path& process) const {
  // Comparing names touches no file, so a process that is stuck on a dead mount does no harm.
  std::error_code closed;
  const std::filesystem::path marker = process / "fd" / std::to_string(marker_descriptor);
  if (std::filesystem::read_symlink(marker, closed) == real_log_ && !closed) {
    return true;
  }

  const std::string entry = '\0' + std::string(log_variable) + "=" + log_->string() + '\0';
  return ('\0' + read_file(process / "environ")).find(entry) != std::string::npos;
}

bool Sweep::is_log_locked() const {
  if (!log_) {
    return false;
  }

  const Descriptor log(::open(log_->c_str(), O_RDONLY | O_CLOEXEC));
  return log.is_open() && ::flock(log.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

}  // namespace pwc::process
