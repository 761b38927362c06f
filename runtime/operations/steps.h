#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/store/store.h"

namespace pwc::operations {

// This is what an operator may see of a store::StepRecord, whose data may hold secrets.
struct Step {
  std::string path;
  store::State state = store::State::Waiting;

  std::int32_t attempt = 0;
  bool is_of_last_attempt = true;
  std::int32_t retries = 0;

  std::optional<store::Time> started;
  std::optional<store::Time> finished;
  std::string note;

  // A step that is recorded as running, though its attempt is over, is given as waiting.
  bool was_cut_off = false;
};

// This gives the steps of the run's workflow that have begun, in that order.
std::vector<Step> steps_of(store::Store& store, const store::Record& run);

}  // namespace pwc::operations
