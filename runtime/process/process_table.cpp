#include "runtime/process/process_table.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include "runtime/support/files.h"

namespace pwc::process {

// The line is `ID (NAME) STATE PARENT GROUP SESSION ...`, and the name may hold anything.
std::optional<Process> find_process(pid_t id) {
  constexpr std::size_t start_time_field = 19;

  Process process{.id = id};
  const std::string line = support::read_file(process.folder() / "stat").value_or("");
  const std::size_t name_start = line.find('(') + 1;
  const std::size_t name_end = line.rfind(") ");
  if (name_end == std::string::npos) {
    return std::nullopt;
  }

  const std::vector<absl::string_view> fields =
      absl::StrSplit(absl::string_view(line).substr(name_end + 2), ' ');
  if (fields.size() <= start_time_field || !absl::SimpleAtoi(fields[1], &process.parent) ||
      !absl::SimpleAtoi(fields[2], &process.group) ||
      !absl::SimpleAtoi(fields[3], &process.session) ||
      !absl::SimpleAtoi(fields[start_time_field], &process.start_time)) {
    return std::nullopt;
  }

  process.name = line.substr(name_start, name_end - name_start);
  process.is_zombie = fields[0] == "Z";
  return process;
}

ProcessTable::ProcessTable() {
  std::error_code unreadable;

  for (const auto& entry : std::filesystem::directory_iterator("/proc", unreadable)) {
    pid_t id = 0;
    if (!absl::SimpleAtoi(entry.path().filename().string(), &id)) {
      continue;
    }

    if (const std::optional<Process> process = find_process(id)) {
      processes_.emplace(id, *process);
      children_.emplace(process->parent, id);
    }
  }
}

// An id that is reused while the table is read could close a loop, here and among the ancestors.
std::vector<Process> ProcessTable::descendants_of(pid_t id) const {
  std::vector<Process> found;

  for (std::vector<pid_t> worklist{id}; !worklist.empty();) {
    const auto [first, last] = children_.equal_range(worklist.back());
    worklist.pop_back();

    for (auto child = first; child != last; ++child) {
      if (child->second != id) {
        found.push_back(processes_.at(child->second));
        worklist.push_back(child->second);
      }
    }
  }
  return found;
}

std::vector<Process> ProcessTable::ancestors_of(pid_t id) const {
  std::vector<Process> found;

  for (auto next = processes_.find(id);
       next != processes_.end() && found.size() < processes_.size();) {
    next = processes_.find(next->second.parent);
    if (next != processes_.end()) {
      found.push_back(next->second);
    }
  }
  return found;
}

const ProcessTable& recent_processes(std::chrono::steady_clock::time_point since) {
  using Clock = std::chrono::steady_clock;

  // This keeps reading to a small share of the time, however many processes the host has.
  constexpr int lifetime_in_readings = 5;

  thread_local std::optional<ProcessTable> table;
  thread_local Clock::time_point begun;
  thread_local Clock::time_point expiry;

  if (!table || begun < since || Clock::now() >= expiry) {
    begun = Clock::now();
    table.emplace();
    expiry = Clock::now() + lifetime_in_readings * (Clock::now() - begun);
  }
  return *table;
}

}  // namespace pwc::process
