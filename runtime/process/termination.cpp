#include "runtime/process/termination.h"

#include <csignal>

namespace pwc::process {
namespace {

constexpr std::chrono::seconds grace_period(5);

// While a process is unchanged, the id of its group cannot have gone to another.
bool is_unchanged(const Process& process) {
  const std::optional<Process> now = find_process(process.id);
  return now && now->start_time == process.start_time && now->group == process.group;
}

}  // namespace

// Each session is warned once, so what a process starts in order to clean up is left to work.
void Termination::advance(const std::vector<Process>& processes) {
  const auto now = std::chrono::steady_clock::now();
  const auto kill_time = kill_time_.value_or(now + grace_period);
  kill_time_ = kill_time;

  const bool kills = now >= kill_time;
  const std::set<pid_t> warned_before = warned_sessions_;
  std::set<pid_t> signalled_groups;

  for (const Process& process : processes) {
    const bool is_due = kills || !warned_before.contains(process.session);

    // To `kill`, the groups 0 and 1 mean this process's own and everything.
    if (is_due && process.group > 1 && !signalled_groups.contains(process.group) &&
        is_unchanged(process)) {
      ::kill(-process.group, kills ? SIGKILL : SIGTERM);

      // A suspended process would not see the warning.
      ::kill(-process.group, SIGCONT);
      signalled_groups.insert(process.group);
      warned_sessions_.insert(process.session);
    }
  }
}

}  // namespace pwc::process
