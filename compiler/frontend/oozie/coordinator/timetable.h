// A coordinator's `start`, `end`, `timezone` and `frequency` say when its actions are.

#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "compiler/frontend/oozie/coordinator/times.h"
#include "runtime/plan/schedule.h"

namespace pwc::frontend::oozie::coordinator {

struct Timetable {
  ProcessingZone processing_zone;
  time::Zone zone;

  // The schedule is absent unless the frequency is known and right.
  std::optional<plan::Schedule> schedule;

  // The first time is also absent when the coordinator ends before its first action.
  std::optional<time::Instant> first;

  time::Instant end = 0;

  // Where a value is unknown or wrong, another stands in for it, so that the job can still be
  // checked. The start is also in doubt if its zone is.
  bool is_start_in_doubt = false;
  bool is_end_in_doubt = false;

  bool is_in_doubt() const { return is_start_in_doubt || is_end_in_doubt; }

  // The samples are the first nominal times, and then one a month or so for over a year. What holds
  // for all of them is taken to hold for the coordinator.
  std::vector<time::Instant> samples() const;

  // The gap is in seconds, and only the first actions are looked at.
  std::int64_t shortest_gap() const;

  bool is_daily_or_slower() const { return shortest_gap() >= 22 * time::seconds_per_hour; }
};

Timetable read_timetable(const xml::Element& coordinator, ApplicationReader& reader);

}  // namespace pwc::frontend::oozie::coordinator
