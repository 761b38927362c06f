#pragma once

#include <chrono>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "runtime/process/process_table.h"
#include "runtime/process/termination.h"

namespace pwc::process {

// This variable holds the path of an attempt's log, and so marks its processes.
constexpr const char* log_variable = "PWC_LOG";

// The killer ends the processes of attempts that are known only by their logs. It needs no recorded
// process id, which could be missing or reused.
//
// It takes all that is below a keeper that has such a log open. Where the keeper was killed, it
// takes the sessions that still have the log open, or name it in their environment. And the log is
// locked before any process starts, so the lock shows those that cannot be seen from here.
class LeftoverKiller {
 public:
  struct Terms {
    // A store with leases has other hosts, which may hold the lock and never answer.
    bool heeds_lock = true;

    // If this is set, a command that a live runtime is waiting for is left to end by itself. That
    // runtime works on a copy of the store, or on one that has since been replaced.
    bool spares_attended = true;
  };

  LeftoverKiller(std::vector<std::filesystem::path> logs, Terms terms);

  // The result is true once nothing is left, and the call is repeated until then.
  bool advance();

  void hurry() { termination_.hurry(); }

  // The killer is held up if its last call found a command that it spares.
  bool is_held_up() const { return is_held_up_; }

 private:
  bool has_log_open(const Process& process, int descriptor) const;
  bool names_log(const Process& process) const;
  std::vector<Process> marked_sessions(const ProcessTable& table, const std::set<pid_t>& exempt);

  std::vector<std::filesystem::path> logs_;
  Terms terms_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();

  // These are the logs' paths as /proc shows them.
  std::set<std::string> link_targets_;

  std::set<pid_t> sessions_;
  Termination termination_;
  bool is_held_up_ = false;
};

}  // namespace pwc::process
