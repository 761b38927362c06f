// These read a log of any size a part at a time, as support::plain_output. Offsets count the log's
// own bytes.

#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/operations/logs.h"

namespace pwc::operations {

struct AttemptOutput {
  store::Record run;

  // There is none if the run has not had the attempt.
  std::optional<AttemptLog> log;
  bool is_over = true;

  // A step's path, by its `process::step_label`. That of an earlier workflow may not be known.
  std::map<std::string, std::string> step_paths;

  // This names the log's step, as `LogsRequest::step` does. The attempt's own log has none.
  std::string step_of(const process::Log& log) const;
};

// Without an attempt, the last is meant. The store is closed before any log is read.
AttemptOutput attempt_output(const Context& context, const RunName& name,
                             std::optional<int> attempt);

// This is the log to show first: that of the step which failed the run, or else the latest.
const process::Log* main_log(std::span<const process::Log> logs);

struct LogText {
  std::int64_t start = 0;
  std::int64_t end = 0;
  std::string text;
};

// An offset that the log does not have is moved to the nearest that it has. Texts whose offsets
// meet can be joined, since none ends within a character or a code, unless the log does and
// `is_over`.
LogText read_from(const process::Log& log, std::int64_t offset, std::int64_t max_bytes,
                  bool is_over);
LogText read_before(const process::Log& log, std::int64_t offset, std::int64_t max_bytes,
                    bool is_over);

// A place is an offset in one of several logs.
struct LogPlace {
  std::size_t log = 0;
  std::int64_t offset = 0;
};

struct LogMatch {
  // The line begins here. A very long one counts as several.
  LogPlace place;

  // This is as much of the line as lies around the match.
  std::string text;
};

struct LogSearch {
  std::vector<LogMatch> matches;

  // The search goes on from here, unless it has reached the end.
  std::optional<LogPlace> next;
};

constexpr std::size_t max_sought_bytes = 256;

// This finds the lines that hold the text, with ASCII's letters in either case. It reads a few
// megabytes at most.
LogSearch search_logs(std::span<const process::Log> logs, const std::string& text, LogPlace from,
                      std::size_t max_matches);

}  // namespace pwc::operations
