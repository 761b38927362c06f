#include "runtime/process/leftover_killer.h"

#include <algorithm>
#include <utility>

#include <unistd.h>

#include "runtime/process/job_files.h"
#include "runtime/process/keeper.h"
#include "runtime/process/spawn.h"
#include "runtime/support/files.h"

namespace pwc::process {
namespace {

void add_ids(std::set<pid_t>& ids, const std::vector<Process>& processes) {
  for (const Process& process : processes) {
    ids.insert(process.id);
  }
}

}  // namespace

LeftoverKiller::LeftoverKiller(std::vector<std::filesystem::path> logs, Terms terms)
    : logs_(std::move(logs)), terms_(terms) {
  for (const std::filesystem::path& log : logs_) {
    std::error_code absent;
    const std::string real = std::filesystem::weakly_canonical(log, absent);
    link_targets_.insert(std::filesystem::exists(log, absent) ? real : real + " (deleted)");
  }
}

bool LeftoverKiller::advance() {
  const bool was_locked = terms_.heeds_lock && std::ranges::any_of(logs_, is_log_in_use);
  const ProcessTable& table = recent_processes(start_);

  // The attempt may have started this very process, which then leaves its own family alone.
  std::set<pid_t> family{::getpid()};
  add_ids(family, table.ancestors_of(::getpid()));

  std::set<pid_t> exempt = family;
  if (names_log({.id = ::getpid()})) {
    add_ids(exempt, table.descendants_of(::getpid()));
  }

  std::vector<Process> left;
  bool has_keeper = false;
  is_held_up_ = false;

  for (const auto& [id, process] : table.all()) {
    if (process.name != keeper_name && process.name != lone_keeper_name) {
      continue;
    }

    const std::vector<Process> kept = kept_by(id, table);
    if (has_log_open(process, keeper_marker_descriptor)) {
      if (family.contains(id)) {
        return true;
      }
      has_keeper = true;
      is_held_up_ = is_held_up_ || (terms_.spares_attended && process.name == keeper_name);
      left.insert(left.end(), kept.begin(), kept.end());
    }

    // What has a keeper belongs to that keeper's attempt, whatever its environment says.
    if (!family.contains(id)) {
      exempt.insert(id);
      add_ids(exempt, kept);
    }
  }

  if (is_held_up_) {
    return false;
  }

  const std::vector<Process> marked = marked_sessions(table, exempt);
  left.insert(left.end(), marked.begin(), marked.end());
  termination_.advance(left);
  return left.empty() && !has_keeper && !was_locked;
}

std::vector<Process> LeftoverKiller::marked_sessions(const ProcessTable& table,
                                                     const std::set<pid_t>& exempt) {
  const pid_t own_session = ::getsid(0);
  const auto is_candidate = [&](const Process& process) {
    return process.session > 1 && process.session != own_session && !process.is_zombie &&
           !exempt.contains(process.id);
  };

  // A session whose leader has no mark is somebody else's, such as a terminal's.
  for (const auto& [id, process] : table.all()) {
    const auto leader = table.all().find(process.session);
    const bool speaks_for_session =
        leader == table.all().end() || leader->second.is_zombie || leader->first == id;

    if (is_candidate(process) && speaks_for_session &&
        (has_log_open(process, marker_descriptor) || names_log(process))) {
      sessions_.insert(process.session);
    }
  }

  // The number of a session that has ended may be given to another.
  std::vector<Process> members;
  const std::set<pid_t> known = std::exchange(sessions_, {});

  for (const auto& [id, process] : table.all()) {
    if (is_candidate(process) && known.contains(process.session)) {
      members.push_back(process);
      sessions_.insert(process.session);
    }
  }
  return members;
}

// Comparing names touches no file, so a process that is stuck on a dead mount does no harm. A mere
// reader of the log may have it under the same number, but without the lock.
bool LeftoverKiller::has_log_open(const Process& process, int descriptor) const {
  const std::string number = std::to_string(descriptor);

  std::error_code closed;
  return link_targets_.contains(
             std::filesystem::read_symlink(process.folder() / "fd" / number, closed)) &&
         (descriptor == keeper_marker_descriptor ||
          support::read_file(process.folder() / "fdinfo" / number).value_or("").find("FLOCK") !=
              std::string::npos);
}

bool LeftoverKiller::names_log(const Process& process) const {
  const std::string environment =
      '\0' + support::read_file(process.folder() / "environ").value_or("");

  return std::ranges::any_of(logs_, [&](const std::filesystem::path& log) {
    const std::string entry = '\0' + std::string(log_variable) + "=" + log.string() + '\0';
    return environment.find(entry) != std::string::npos;
  });
}

}  // namespace pwc::process
