// A margin is the time from when a run is due to the last moment at which it may start and still
// meet its deadlines.

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>

#include "compiler/dependencies/timings.h"
#include "runtime/plan/deadlines.h"

namespace pwc::checks {

struct Margin {
  std::int64_t seconds = INT64_MAX;

  // An SLA that changes from run to run leaves least on this date.
  std::optional<time::Day> day;
};

// The run spends this long between its start and what the deadline is about. A step may be a run's
// first, and has no measured duration.
std::int64_t time_needed(plan::Deadline::Kind kind, const std::string& step,
                         const dependencies::Timing& timing);

class Margins {
 public:
  explicit Margins(const plan::Plan& plan) : plan_(plan) {}

  // No run of the job has less.
  Margin least_of(plan::JobId job, const dependencies::Timing& timing);

 private:
  Margin least_by_sla(plan::ScheduleId schedule, const plan::Sla& sla,
                      std::optional<plan::NumberId> limit);

  const plan::Plan& plan_;
  std::map<std::tuple<plan::ScheduleId, plan::NumberId, plan::NumberId>, Margin> sampled_;
};

}  // namespace pwc::checks
