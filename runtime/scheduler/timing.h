// These say what the clock means for a run.

#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "runtime/plan/plan.h"
#include "runtime/scheduler/services.h"

namespace pwc::scheduler {

enum class Timing : std::uint8_t {
  Ignored,    // `run`: only a retry has a time
  StartTime,  // what was registered by hand: `start_after`, `exec_date` and nominal times
  Due         // `tick`: a PBC run also waits until its period is over
};

// There is no such time when the run need not wait. Retries are not counted here.
std::optional<Time> earliest_start(const plan::Plan& plan, const plan::Run& run, Timing timing);

Time due_time(const plan::Plan& plan, const plan::Run& run);

// At this time, LAST_ONLY or NONE skips an action that has not started.
std::optional<Time> skip_time(const plan::Plan& plan, const plan::Run& run);

// At this time, an action that has waited for its inputs since `start` gives up.
std::optional<Time> timeout_time(const plan::Controls& controls, Time start);

// So many actions may wait at once.
std::int64_t waiting_limit(const plan::Controls& controls);

// A time is shown to an operator in the zone of its project.
struct ZonedTime {
  Time time;
  pwc::time::Zone zone;

  bool operator==(const ZonedTime&) const = default;
};

// The text is in ISO 8601, to the second.
std::string format_time(Time time, const time::Zone& zone);

}  // namespace pwc::scheduler
