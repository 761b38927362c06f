#pragma once

#include <string>
#include <vector>

#include "runtime/cli/plan_watcher.h"
#include "runtime/cli/progress.h"

namespace pwc::run_cli {

// Registers the runs of a plan file as they fall due, and takes up a new version of the file.
class Follower {
 public:
  // Registers what is due now. Throws if it cannot.
  Follower(const Options& options, ProgressPrinter& printer, store::Time now);

  // Does what is due, if anything. It reports an error, and tries again a little later.
  void follow(store::Time now);

  store::Time next_due() const { return next_due_; }

 private:
  void tick(store::Time now);
  void report(const std::string& problem);

  const Options& options_;
  ProgressPrinter& printer_;
  PlanWatcher watcher_;

  store::Time last_tick_;
  store::Time next_due_;

  // These are reported once, however long they hold.
  std::vector<std::string> notes_;
  std::string problem_;
};

}  // namespace pwc::run_cli
