#pragma once

#include <chrono>
#include <map>
#include <string>
#include <vector>

#include "runtime/process/job_files.h"
#include "runtime/scheduler/scheduler.h"

namespace pwc::run_cli {

// Tells the operator what happens. A terminal gets one line that is redrawn, with only trouble
// scrolling above it. Anything else gets a plain line for each event.
class ProgressPrinter final : public scheduler::Observer {
 public:
  // Given a clock, it writes a log: always plain lines, each after the time in place of a count.
  ProgressPrinter(const process::JobFiles& files, bool shows_output,
                  scheduler::Clock* clock = nullptr);

  void changed(const store::Record& record, store::State previous) override;
  void warned(const std::string& text) override;

  // Adds a line to a log.
  void announce(const std::string& text);

  // Prints what has happened since the last call.
  void update(const scheduler::Tally& tally);

  // Takes the progress line away.
  void clear_line();

 private:
  std::string time_stamp() const;
  void report_end(const store::Record& record);
  void report_wait(const store::Record& record);
  void draw_line(const scheduler::Tally& tally);

  const process::JobFiles& files_;
  bool shows_output_;
  scheduler::Clock* clock_;
  bool is_terminal_;

  std::vector<std::string> events_;
  std::map<store::RowId, std::string> running_;
  std::size_t waits_shown_ = 0;

  std::string drawn_line_;
  std::chrono::steady_clock::time_point drawn_at_;
};

}  // namespace pwc::run_cli
