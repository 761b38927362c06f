#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <sys/types.h>

namespace pwc::process {

// This is a process as /proc showed it once.
struct Process {
  pid_t id = 0;
  pid_t parent = 0;
  pid_t group = 0;
  pid_t session = 0;
  std::string name;
  bool is_zombie = false;

  // The start time tells a process from a later one with the same id.
  std::uint64_t start_time = 0;

  std::filesystem::path folder() const { return "/proc/" + std::to_string(id); }
};

std::optional<Process> find_process(pid_t id);

// The host's processes are read one by one, so one that starts meanwhile may be missing.
class ProcessTable {
 public:
  ProcessTable();

  const std::map<pid_t, Process>& all() const { return processes_; }

  // Neither list has the process itself.
  std::vector<Process> descendants_of(pid_t id) const;
  std::vector<Process> ancestors_of(pid_t id) const;

 private:
  std::map<pid_t, Process> processes_;
  std::multimap<pid_t, pid_t> children_;
};

// Thousands of jobs may be ended at once, and so share a table for a moment. It was read after the
// given time, and lasts until the next call. Only one thread may ask for it.
const ProcessTable& recent_processes(std::chrono::steady_clock::time_point since = {});

}  // namespace pwc::process
