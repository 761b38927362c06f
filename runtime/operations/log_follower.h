#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/operations/logs.h"
#include "runtime/operations/run_status.h"

namespace pwc::operations {

// A follower hands over a run's output as it is written, through all of its attempts and steps. It
// leaves the pauses between its looks to its caller.
class LogFollower {
 public:
  class Listener {
   public:
    virtual ~Listener() = default;

    // Nothing is written for now. Each wait is told of once. Without a status, the plan has the run
    // and it is not registered yet.
    virtual void waits(const std::optional<RunStatus>& status) = 0;

    virtual void began_attempt(int attempt) = 0;
    virtual void wrote(std::string_view bytes) = 0;

    // The attempt's files are not here, so its output comes from the store. That has only tails,
    // and so bytes may be skipped.
    virtual void reads_tail(const AttemptLog& log) = 0;
    virtual void skipped(std::int64_t bytes) = 0;

    // The attempt's output cannot be read here, and the log's status says why.
    virtual void lacks(const AttemptLog& log) = 0;
  };

  LogFollower(Context context, LogsRequest request, Listener& listener)
      : context_(std::move(context)),
        request_(std::move(request)),
        listener_(listener),
        attempt_(request_.attempt.value_or(1)) {}

  // This tells the listener what is new. It gives the run once that, or the attempt that was asked
  // for, is over.
  std::optional<store::Record> look();

 private:
  struct Sight {
    std::optional<store::Record> run;
    std::optional<RunStatus> new_wait;
    std::vector<AttemptLog> logs;
  };

  std::shared_ptr<store::Store> open_store();
  Sight read_store();
  void hand_over(const AttemptLog& log, bool is_over);

  Context context_;
  LogsRequest request_;
  Listener& listener_;

  std::shared_ptr<store::Store> server_store_;
  store::Duration connected_{};

  // The run is known by its key from the first look on, since a deploy may change its id.
  std::optional<store::RunKey> key_;
  bool was_registered_ = false;

  // The last wait that was told of came after so many attempts.
  std::optional<int> told_wait_;

  // The rest is about the attempt that is being followed.
  int attempt_;
  int looks_ = 0;
  bool has_told_of_tail_ = false;
  std::map<std::string, std::int64_t> offsets_;
};

// The listener gets the log from the offset on, and the offset is moved to its end.
void copy_log(const process::Log& log, std::int64_t& offset, LogFollower::Listener& listener);

}  // namespace pwc::operations
