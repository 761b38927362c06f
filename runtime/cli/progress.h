#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "runtime/operations/observer.h"

namespace pwc::run_cli {

// The printer tells the operator what happens. A terminal gets one line that is redrawn, with only
// trouble scrolling above it. Anything else gets a plain line for each event.
class ProgressPrinter : public operations::Observer {
 public:
  // A log always has plain lines, each after the time in place of a count.
  enum class Style : std::uint8_t { Counts, Log };

  ProgressPrinter(Style style, bool shows_output);

  ~ProgressPrinter() override { clear_line(); }

  void registered(const scheduler::Registration& registration) override;
  void assumed(const operations::Assumptions& assumptions) override;
  void changed(const store::Record& record, store::State previous,
               const process::JobFiles& files) override;
  void interrupted() override;
  void tick_failed(operations::FailedTick tick, const std::exception& error) override;

  void alerted(const std::string& summary) override { announce(summary); }

  void warned(const std::string& text) override;

  void noted(const std::string& text) override { announce("note: " + text); }

  // This prints what has changed since the last step.
  void stepped(const scheduler::Tally& tally) override;

  // This prints a message at once.
  void announce(const std::string& text);

  // The progress line is taken away.
  void clear_line();

 private:
  std::string time_stamp() const;
  void report_end(const store::Record& record, const process::JobFiles& files);
  void report_wait(const store::Record& record);
  void draw_line(const scheduler::Tally& tally);

  Style style_;
  bool shows_output_;
  bool is_terminal_;

  std::vector<std::string> events_;
  std::map<store::RowId, std::string> running_;
  std::size_t waits_shown_ = 0;

  std::string drawn_line_;
  std::chrono::steady_clock::time_point drawn_at_;
};

}  // namespace pwc::run_cli
