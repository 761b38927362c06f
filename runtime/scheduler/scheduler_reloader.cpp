#include "runtime/scheduler/scheduler_reloader.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

namespace pwc::scheduler {
namespace {

constexpr Duration reconnect_interval(500);

// Steps are much closer together than this.
constexpr Duration clock_leap = std::chrono::minutes(10);
constexpr Duration clock_slip = std::chrono::seconds(1);

}  // namespace

// A snapshot holds the store as it stood once, and the scheduler that has followed it since.
struct SchedulerReloader::Snapshot {
  Snapshot(const Policy& policy, Services services, const PlanVersion* version,
           JobTable earlier_table = {})
      : catalog(services.store, version, std::move(earlier_table)),
        history(&services.store),
        graph(catalog, history, policy.is_isolated),
        scheduler(graph, policy, services) {}

  PlanCatalog catalog;
  History history;
  Graph graph;
  Scheduler scheduler;

  std::size_t assumptions_taken = 0;
};

SchedulerReloader::SchedulerReloader(Policy policy, Services services, InitialRuns initial)
    : policy_(std::move(policy)), services_(services), version_(initial.version) {
  const store::Transaction reading(services_.store, store::Store::Access::Read);
  snapshot_ =
      std::make_unique<Snapshot>(policy_, services_, version_, std::move(initial.job_table));
  snapshot_->scheduler.adopt(initial.runs);
  last_step_ = services_.clock.now();
}

SchedulerReloader::~SchedulerReloader() = default;

Scheduler& SchedulerReloader::scheduler() {
  return snapshot_->scheduler;
}

const Graph& SchedulerReloader::graph() const {
  return snapshot_->graph;
}

void SchedulerReloader::step() {
  notice_clock();
  scheduler().step();
  if (const std::optional<std::string>& transient_error = scheduler().transient_error()) {
    report_transient_error(*transient_error);
  }

  is_reloaded_ = false;
  if (scheduler().needs_successor() && last_step_ >= next_reload_) {
    try_to_reload();
  }
  last_step_ = services_.clock.now();
}

// A scheduler's plans for its next looks would stay in the future of a clock that is set back.
void SchedulerReloader::notice_clock() {
  const Time now = services_.clock.now();
  const Time before = std::exchange(last_step_, now);

  if (now + clock_slip < before || now > before + clock_leap) {
    services_.observer.warned(fmt::format("the clock has jumped from {} to {}",
                                          format_time(before, time::Zone()),
                                          format_time(now, time::Zone())));
  }
  if (now + clock_slip < before) {
    scheduler().mark_stale();
    next_reload_ = now;
  }
}

void SchedulerReloader::try_to_reload() {
  try {
    reload();
  } catch (const std::runtime_error& error) {
    scheduler().handle(error);
    if (const std::optional<std::string>& transient_error = scheduler().transient_error()) {
      report_transient_error(*transient_error);
    }
    return;
  }

  is_reloaded_ = true;
  if (!std::exchange(transient_error_, "").empty()) {
    services_.observer.warned("the store answers again");
  }
}

void SchedulerReloader::reload() {
  const store::Transaction reading(services_.store, store::Store::Access::Read);

  auto snapshot = std::make_unique<Snapshot>(policy_, services_, version_);
  snapshot->scheduler.take_over(scheduler());
  snapshot_ = std::move(snapshot);
}

void SchedulerReloader::report_transient_error(const std::string& reason) {
  next_reload_ = services_.clock.now() + reconnect_interval;
  if (std::exchange(transient_error_, reason) != reason) {
    services_.observer.warned(reason + "; trying again");
  }
}

Duration SchedulerReloader::pause() const {
  const Time now = std::max(services_.clock.now(), last_step_);
  return is_reloaded_ ? Duration() : std::max(snapshot_->scheduler.next_step() - now, Duration());
}

std::span<const Assumption> SchedulerReloader::take_assumptions() {
  const std::span<const Assumption> all = graph().assumptions();
  return all.subspan(std::exchange(snapshot_->assumptions_taken, all.size()));
}

}  // namespace pwc::scheduler
