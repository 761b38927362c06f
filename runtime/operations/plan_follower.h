#pragma once

#include <string>
#include <variant>
#include <vector>

#include "runtime/operations/context.h"
#include "runtime/operations/observer.h"
#include "runtime/operations/plan_watcher.h"

namespace pwc::operations {

// For a worker, this registers the runs of a plan file as they fall due, and takes up a new version
// of the file.
class PlanFollower {
 public:
  // This registers what is due now, and throws if it cannot.
  PlanFollower(const Context& context, const TickedPlan& file, Observer& observer, store::Time now);

  // This does what is due, if anything, and gives when more will be. It reports an error, and tries
  // again a little later.
  store::Time follow(store::Time now);

 private:
  // A problem is the message of an error, or the last date of a plan that has expired.
  using Problem = std::variant<std::monostate, std::string, time::Day>;

  void tick(store::Time now);
  bool is_news(const Problem& problem);

  const Context& context_;
  Observer& observer_;
  PlanWatcher watcher_;

  store::Time last_tick_;
  store::Time next_due_;

  // These are reported once, however long they hold.
  std::vector<scheduler::Notice> notices_;
  Problem problem_;
};

}  // namespace pwc::operations
