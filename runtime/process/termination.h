#pragma once

#include <chrono>
#include <optional>
#include <set>
#include <vector>

#include "runtime/process/process_table.h"

namespace pwc::process {

// This much time passes between two looks at what is left to end.
constexpr std::chrono::milliseconds termination_interval(20);

// Processes get SIGTERM first, and SIGKILL after a while. The signals go to their process groups,
// so a termination is for whole sessions.
class Termination {
 public:
  // The caller passes all that is left, again and again until nothing is.
  void advance(const std::vector<Process>& processes);

  void hurry() { kill_time_.emplace(); }

 private:
  std::optional<std::chrono::steady_clock::time_point> kill_time_;
  std::set<pid_t> warned_sessions_;
};

}  // namespace pwc::process
