// These make the values of rows, which `--format jsonl` prints and the API serves.

#pragma once

#include <optional>
#include <string>

#include "runtime/scheduler/timing.h"
#include "runtime/support/json.h"

namespace pwc::report {

using support::Json;

// Times are in UTC.
inline Json json_time(std::optional<store::Time> time) {
  return time ? Json(scheduler::format_time(*time, time::Zone())) : Json();
}

// A run that is not registered has no state.
inline Json json_state(std::optional<store::State> state) {
  return state ? Json(store::name_of(*state)) : Json();
}

// The empty text is null.
inline Json json_text(const std::string& text) {
  return text.empty() ? Json() : Json(text);
}

}  // namespace pwc::report
