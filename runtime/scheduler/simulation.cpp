#include "runtime/scheduler/simulation.h"

#include <chrono>
#include <stdexcept>
#include <utility>

namespace pwc::scheduler {

Simulation::Simulation(Graph& graph, store::Store& store, std::size_t slots, Time start)
    : now_(start),
      scheduler_(graph, {.slots = slots, .applies_hooks = false},
                 {*this, store, *this, *this, *this}) {}

// Only input logic's `wait` and a timeout can end a lull, so the clock moves in ever longer
// strides.
void Simulation::play(std::span<const plan::Run> runs) {
  constexpr Duration first_stride = std::chrono::minutes(1);
  constexpr Duration last_stride = std::chrono::years(1);

  scheduler_.adopt(runs);
  Duration stride = first_stride;

  for (scheduler_.step(); !scheduler_.is_done() && stride <= last_stride; scheduler_.step()) {
    if (deliver_answers() || scheduler_.next_step() <= now_) {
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

  if (const std::optional<std::string>& fault = scheduler_.fault()) {
    throw std::runtime_error(*fault);
  }
}

bool Simulation::deliver_answers() {
  bool has_any = !questions_.empty();
  for (const std::string& path : std::exchange(questions_, {})) {
    scheduler_.saw(path, {Sighting::Kind::Present});
  }

  while (!attempts_.empty() && attempts_.begin()->first <= now_) {
    scheduler_.finished(attempts_.extract(attempts_.begin()).mapped(), {});
    has_any = true;
  }
  return has_any;
}

void Simulation::start(Attempt attempt) {
  attempts_.emplace(now_ + std::chrono::seconds(1), attempt.record.row);
}

void Simulation::look(std::vector<std::string> paths) {
  questions_.insert(questions_.end(), paths.begin(), paths.end());
}

}  // namespace pwc::scheduler
