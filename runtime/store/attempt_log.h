// A run's record has only its last attempt, so each attempt that ends is also written here. So are
// the tails of its logs, for the hosts that cannot read the files.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/store/log_tail.h"
#include "runtime/store/projects.h"
#include "runtime/store/record.h"

namespace pwc::store {

struct AttemptRecord {
  std::int32_t attempt = 0;

  // This is how the attempt itself ended, whatever hooks made of it: Succeeded, Failed, or Waiting
  // for one that was cut off.
  State state = State::Succeeded;

  std::optional<Time> started;
  std::optional<Time> finished;
  std::string host;
  std::string note;

  // This is the digest of what the attempt was to do. One whose runtime died has none.
  std::optional<std::int64_t> work;

  // The attempt is known to have written nothing, which is why it has no tail.
  bool is_silent = false;

  bool operator==(const AttemptRecord&) const = default;
};

// The attempts of a run go when the run does.
class AttemptLog {
 public:
  virtual ~AttemptLog() = default;

  virtual void add(RowId row, const AttemptRecord& attempt) = 0;

  // The oldest comes first. Format 1 kept none.
  virtual std::vector<AttemptRecord> of(RowId row) = 0;

  virtual void add_piece(RowId row, std::int32_t attempt, const LogPiece& piece) = 0;

  // The tails come in the order of their names. A log that is empty has none.
  virtual std::vector<LogTail> tails(RowId row, std::int32_t attempt) = 0;

  // These are for pruning a project's tails, but for those of runs that are running. The second
  // gives the number of pieces.
  virtual std::vector<time::Day> dates_with_tails(ProjectId project, time::Day before) = 0;
  virtual std::int64_t remove_tails(ProjectId project, time::Day date) = 0;
};

}  // namespace pwc::store
