#pragma once

#include <chrono>
#include <optional>
#include <set>
#include <vector>

#include "runtime/process/process_table.h"

namespace pwc::process {

// Between two looks at what is left to end.
constexpr std::chrono::milliseconds termination_interval(20);

// Ends processes: SIGTERM first, and SIGKILL after a while. It signals their process groups, so it
// is for whole sessions.
class Termination {
 public:
  // Call it with all that is left, until nothing is.
  void advance(const std::vector<Process>& processes);

  void hurry() { kill_time_.emplace(); }

 private:
  std::optional<std::chrono::steady_clock::time_point> kill_time_;
  std::set<pid_t> warned_sessions_;
};

}  // namespace pwc::process
