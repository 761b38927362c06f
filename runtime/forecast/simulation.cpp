#include "runtime/forecast/simulation.h"

#include <chrono>
#include <stdexcept>
#include <utility>

namespace pwc::scheduler {

Simulation::Simulation(store::Store& store, const PlanVersion& version,
                       std::span<const plan::Run> runs, std::size_t slots, Time start)
    : now_(start),
      reloader_({.slots = slots, .applies_hooks = false, .is_isolated = true},
                {*this, store, *this, *this, *this}, {&version, runs}) {}

// Only input logic's `wait` and a timeout can end a lull, so the clock moves in ever longer
// strides.
void Simulation::play() {
  constexpr Duration first_stride = std::chrono::minutes(1);
  constexpr Duration last_stride = std::chrono::years(1);

  Duration stride = first_stride;

  for (reloader_.step(); !reloader_.scheduler().is_done() && stride <= last_stride;
       reloader_.step()) {
    if (deliver_answers() || reloader_.pause() == Duration()) {
      continue;
    }

    if (attempts_.empty()) {
      now_ += std::exchange(stride, 2 * stride);
    } else {
      now_ = attempts_.begin()->first;
      stride = first_stride;
      deliver_answers();
    }
  }

  if (const std::optional<std::string>& fault = reloader_.scheduler().fault()) {
    throw std::runtime_error(*fault);
  }
}

bool Simulation::deliver_answers() {
  bool has_any = !questions_.empty();
  for (const std::string& path : std::exchange(questions_, {})) {
    reloader_.scheduler().saw({}, path, {ProbeResult::Kind::Present});
  }

  while (!attempts_.empty() && attempts_.begin()->first <= now_) {
    reloader_.scheduler().finished(attempts_.extract(attempts_.begin()).mapped(), {});
    has_any = true;
  }
  return has_any;
}

void Simulation::start(Attempt attempt) {
  attempts_.emplace(now_ + std::chrono::seconds(1), attempt.record.row);
}

void Simulation::look(ProbeId /*probe_id*/, std::vector<std::string> paths) {
  questions_.insert(questions_.end(), paths.begin(), paths.end());
}

}  // namespace pwc::scheduler
