#include "runtime/operations/plan_follower.h"

#include <algorithm>
#include <exception>
#include <utility>

#include "runtime/operations/lookup.h"

namespace pwc::operations {
namespace {

constexpr store::Duration retry_interval(1000);

// A job that a new plan adds begins after the last tick, so that must never be long ago.
constexpr store::Duration longest_pause = std::chrono::minutes(1);

}  // namespace

PlanFollower::PlanFollower(const Context& context, const TickedPlan& file, Observer& observer,
                           store::Time now)
    : context_(context), observer_(observer), watcher_(file) {
  tick(now);
}

store::Time PlanFollower::follow(store::Time now) {
  try {
    // The clock may have been set back.
    if (watcher_.reload() || now >= next_due_ || now < last_tick_) {
      tick(now);
    }
  } catch (const std::exception& error) {
    if (is_news(std::string(error.what()))) {
      observer_.tick_failed(FailedTick::Following, error);
    }
  }
  return next_due_;
}

// It has a connection of its own, since a scheduler hears only of what others write.
void PlanFollower::tick(store::Time now) {
  last_tick_ = now;
  next_due_ = now + retry_interval;

  const scheduler::Registration registration =
      watcher_.tick(*open_existing_store(context_, store::Purpose::Write), now);
  if (std::exchange(notices_, registration.notices) != registration.notices) {
    observer_.registered(registration);
  }

  next_due_ =
      std::min(scheduler::next_due_time(watcher_.latest()->plan(), now), now + longest_pause);

  const std::optional<time::Day> expiry = watcher_.expiry(now);
  if (!expiry) {
    problem_ = std::monostate();
  } else if (is_news(*expiry)) {
    observer_.plan_expired(*expiry);
  }
}

bool PlanFollower::is_news(const Problem& problem) {
  return std::exchange(problem_, problem) != problem;
}

}  // namespace pwc::operations
