// A PBC job as coordinators. It is one, unless its calendar, its start time or the days that it
// waits for are more than one coordinator can say.

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include <absl/container/node_hash_map.h>

#include "compiler/backend/oozie/batch_workflow.h"
#include "compiler/backend/oozie/waits.h"

namespace pwc::backend::oozie {

class BatchJobs {
 public:
  BatchJobs(const Context& context, Waits& waits, Clock clock, Deployment& deployment);

  void add(plan::JobId job, const JobNames& names);

 private:
  // Runs that are alike in their delay and their inputs.
  struct Part {
    time::DaySet days;
    std::int64_t delay = 0;
    std::vector<std::pair<const Feed*, const Selector*>> inputs;
  };

  struct Timetable {
    std::vector<plan::Schedule> schedules;
    Selector own_day;
  };

  const std::vector<Part>& parts_by_delay(const plan::Job& job);
  std::vector<Part> parts_of(plan::JobId job, const std::vector<Wait>& waits);
  const std::optional<Timetable>& timetable_for(const Part& part);
  void add_coordinators(plan::JobId job, const JobNames& names, const std::vector<Part>& parts,
                        const BatchWorkflow& workflow);

  const Context& context_;
  const plan::Plan& plan_;
  Waits& waits_;
  Clock clock_;
  Deployment& deployment_;

  // The priorities of the jobs, the last to start first.
  std::vector<std::int64_t> priorities_;

  std::map<std::pair<plan::ScheduleId, std::optional<plan::NumberId>>, std::vector<Part>> delays_;
  absl::node_hash_map<std::pair<time::DaySet, std::int64_t>, std::optional<Timetable>> timetables_;
};

}  // namespace pwc::backend::oozie
