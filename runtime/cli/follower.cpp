#include "runtime/cli/follower.h"

#include <algorithm>
#include <exception>
#include <utility>

#include "runtime/cli/notes.h"
#include "runtime/cli/subject.h"

namespace pwc::run_cli {
namespace {

constexpr store::Duration retry_interval(1000);

// A job that a new plan adds begins after the last tick, so that must never be long ago.
constexpr store::Duration longest_pause = std::chrono::minutes(1);

}  // namespace

Follower::Follower(const Options& options, ProgressPrinter& printer, store::Time now)
    : options_(options), printer_(printer), watcher_(options) {
  tick(now);
}

void Follower::follow(store::Time now) {
  try {
    // The clock may have been set back.
    if (watcher_.reload() || now >= next_due_ || now < last_tick_) {
      tick(now);
    }
  } catch (const std::exception& error) {
    report(std::string("cannot follow the plan for now: ") + error.what());
  }
}

// It has a connection of its own, since a scheduler hears only of what others write.
void Follower::tick(store::Time now) {
  last_tick_ = now;
  next_due_ = now + retry_interval;
  const std::vector<std::string> notes = watcher_.tick(*open_existing_store(options_), now).notes;
  if (std::exchange(notes_, notes) != notes) {
    announce_notes(notes, printer_);
  }

  const plan::Plan& plan = watcher_.latest()->plan();
  next_due_ = std::min(scheduler::next_due_time(plan, now), now + longest_pause);
  report(describe_expiry(plan, now).value_or(""));
}

void Follower::report(const std::string& problem) {
  if (std::exchange(problem_, problem) != problem && !problem.empty()) {
    printer_.warned(problem);
  }
}

}  // namespace pwc::run_cli
