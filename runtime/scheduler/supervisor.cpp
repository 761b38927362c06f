#include "runtime/scheduler/supervisor.h"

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

// The store as it stood once, and the scheduler that has followed it since.
struct Supervisor::Picture {
  Picture(const Policy& policy, Ports ports, const Release* release)
      : catalog(ports.store, release),
        history(&ports.store),
        graph(catalog, history, policy.is_isolated),
        scheduler(graph, policy, ports) {}

  Catalog catalog;
  History history;
  Graph graph;
  Scheduler scheduler;

  std::size_t assumptions_taken = 0;
};

Supervisor::Supervisor(Policy policy, Ports ports, const Release* release,
                       std::span<const plan::Run> runs)
    : policy_(std::move(policy)), ports_(ports), release_(release) {
  const store::Transaction reading(ports_.store, store::Store::Access::Read);
  picture_ = std::make_unique<Picture>(policy_, ports_, release_);
  picture_->scheduler.adopt(runs);
  last_step_ = ports_.clock.now();
}

Supervisor::~Supervisor() = default;

Scheduler& Supervisor::scheduler() {
  return picture_->scheduler;
}

const Graph& Supervisor::graph() const {
  return picture_->graph;
}

void Supervisor::step() {
  notice_clock();
  scheduler().step();
  if (const std::optional<std::string>& setback = scheduler().setback()) {
    report_setback(*setback);
  }

  is_redrawn_ = false;
  if (scheduler().needs_successor() && last_step_ >= next_redraw_) {
    try_to_redraw();
  }
  last_step_ = ports_.clock.now();
}

// A scheduler's plans for its next looks would stay in the future of a clock that is set back.
void Supervisor::notice_clock() {
  const Time now = ports_.clock.now();
  const Time before = std::exchange(last_step_, now);

  if (now + clock_slip < before || now > before + clock_leap) {
    ports_.observer.remark(fmt::format("the clock has jumped from {} to {}",
                                       format_time(before, time::Zone()),
                                       format_time(now, time::Zone())));
  }
  if (now + clock_slip < before) {
    scheduler().mark_stale();
    next_redraw_ = now;
  }
}

void Supervisor::try_to_redraw() {
  try {
    redraw();
  } catch (const std::runtime_error& error) {
    scheduler().handle(error);
    if (const std::optional<std::string>& setback = scheduler().setback()) {
      report_setback(*setback);
    }
    return;
  }

  is_redrawn_ = true;
  if (!std::exchange(setback_, "").empty()) {
    ports_.observer.remark("the store answers again");
  }
}

void Supervisor::redraw() {
  const store::Transaction reading(ports_.store, store::Store::Access::Read);

  auto picture = std::make_unique<Picture>(policy_, ports_, release_);
  picture->scheduler.succeed(scheduler());
  picture_ = std::move(picture);
}

void Supervisor::report_setback(const std::string& reason) {
  next_redraw_ = ports_.clock.now() + reconnect_interval;
  if (std::exchange(setback_, reason) != reason) {
    ports_.observer.remark(reason + "; trying again");
  }
}

Duration Supervisor::pause() const {
  const Time now = std::max(ports_.clock.now(), last_step_);
  return is_redrawn_ ? Duration() : std::max(picture_->scheduler.next_step() - now, Duration());
}

std::span<const Assumption> Supervisor::take_assumptions() {
  const std::span<const Assumption> all = graph().assumptions();
  return all.subspan(std::exchange(picture_->assumptions_taken, all.size()));
}

}  // namespace pwc::scheduler
