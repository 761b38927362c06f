// An attempt has a log of its own, and one for each step of its workflow. A log is read from its
// file, or else from its tail in the store.

#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "runtime/store/attempt_log.h"

namespace pwc::process {

struct Log {
  // These two are as in a store::LogTail.
  std::string name;
  bool has_failed = false;

  // The log had this size when it was found. What lies before the start cannot be read.
  std::int64_t start = 0;
  std::int64_t size = 0;

  // One of these two is empty. A file may be larger than the memory.
  std::filesystem::path file;
  std::string tail;

  // This is the `step_label` of its step, and is empty for the attempt's own log.
  std::string step() const { return name.substr(name.find('-') + 1); }

  // The offset is between the start and the size. Fewer bytes are given if the file has shrunk.
  std::string read(std::int64_t offset, std::int64_t count) const;
};

// In both lists the attempt's own log comes first, then its steps' in the order of starting. The
// first has only plain files that can be read here, and follows no link.
std::vector<Log> log_files(const std::filesystem::path& attempt_log);
std::vector<Log> log_tails(store::AttemptLog& attempts, store::RowId row, std::int32_t attempt);

// This is the log of the step that failed the run, or else the attempt's own. It may be null.
const Log* failure_log(std::span<const Log> logs);

// These are the last lines of that log, without the last line's end.
std::string last_output(std::span<const Log> logs);

}  // namespace pwc::process
