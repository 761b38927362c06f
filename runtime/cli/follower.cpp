#include "runtime/cli/follower.h"

#include <exception>

#include "runtime/cli/times.h"
#include "runtime/scheduler/registrar.h"

namespace pwc::run_cli {
namespace {

constexpr store::Duration follow_interval(1000);

// A job that a new plan adds begins after the last tick, so that must never be long ago.
constexpr store::Duration longest_pause = std::chrono::minutes(1);

}  // namespace

bool Follower::follow(store::Time now) {
  // The clock may have been set back.
  if (now < next_look() && next_look_ <= now + follow_interval) {
    return false;
  }
  next_look_ = now + follow_interval;

  // Until the file can be read again, the plan from before is followed.
  std::exception_ptr unreadable;
  try {
    read_if_changed();
  } catch (const plan::PlanError&) {
    unreadable = std::current_exception();
  }

  // It has a connection of its own, since a scheduler hears only of what others write.
  if (file_ && now >= next_due_) {
    next_due_ = next_look_;
    scheduler::Registrar(file_->plan, file_->bytes, *store::open(options_.store))
        .enter_due(now, parse_since(options_.since, file_->plan.zone));
    next_due_ = std::min(scheduler::next_due_time(file_->plan, now), now + longest_pause);
  }

  if (unreadable) {
    std::rethrow_exception(unreadable);
  }
  return true;
}

void Follower::read_if_changed() {
  std::error_code shown_by_reading;
  const auto written = std::filesystem::last_write_time(options_.plan, shown_by_reading);

  if (!file_ || written != written_) {
    file_ = plan::read_plan_file(options_.plan);
    written_ = written;
    next_due_ = {};
  }
}

}  // namespace pwc::run_cli
