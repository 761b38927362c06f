// The checks, the runtime and the exports all ask here when a run is late.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/plan/plan.h"

namespace pwc::plan {

struct Deadline {
  enum class Kind : std::uint8_t {
    Start,    // `seconds` is the instant by which it must have started
    End,      // `seconds` is the instant by which it must have succeeded
    Duration  // `seconds` is how long it may take once it has started
  };

  Kind kind = Kind::End;
  std::int64_t seconds = 0;

  // The path is that of a step of the run's workflow, or is empty for the whole run.
  std::string step;

  // These mail addresses hear of a miss, besides the project's alerts.
  std::vector<std::string> contacts;

  // Oozie's `oozie.sla.disable.alerts` says that nobody is to hear of a miss. It is late all the
  // same.
  bool is_silent = false;
};

// A plan that passes this test may have runs with deadlines.
bool has_deadlines(const Plan& plan);

// They come from `[deadlines]` and from the action's SLAs. `id` is the run's.
std::vector<Deadline> deadlines_of(const Plan& plan, const Run& run, std::string_view id);

// This is the earliest instant by which the whole run must have succeeded.
std::optional<time::Instant> end_deadline(const Plan& plan, const Run& run, std::string_view id);

// At this instant, a run that has never started gives up waiting.
std::optional<time::Instant> give_up_time(const Plan& plan, const Run& run, std::string_view id);

}  // namespace pwc::plan
