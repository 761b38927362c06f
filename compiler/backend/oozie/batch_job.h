// A PBC job becomes one coordinator, or several if its calendar, its start time or the days that it
// waits for are more than one can say.

#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <absl/container/node_hash_map.h>

#include "compiler/backend/oozie/batch_workflow.h"
#include "compiler/backend/oozie/inputs.h"

namespace pwc::backend::oozie {

class BatchJobs {
 public:
  BatchJobs(const Context& context, Inputs& inputs, ServerClock clock, Deployment& deployment);

  void add(plan::JobId job, const JobNames& names);

 private:
  // An action comes `delay` seconds after the start of its run's date. Its limits are in minutes
  // after that.
  struct ActionTimes {
    std::int64_t delay = 0;
    std::optional<std::int64_t> should_end;
    std::optional<std::int64_t> timeout;

    bool operator==(const ActionTimes&) const = default;
  };

  // The runs of one part are alike in their times and their inputs.
  struct Part {
    time::DaySet days;
    ActionTimes times;
    std::vector<std::pair<const Dataset*, const InstanceRange*>> inputs;
  };

  struct Timetable {
    std::vector<plan::Schedule> schedules;
    InstanceRange own_day;
  };

  static ActionTimes action_times(std::int64_t due, const lower::RunSettings& settings);
  std::vector<Part> parts_by_times(plan::JobId job) const;
  std::vector<Part> parts_of(plan::JobId job, const std::vector<Input>& inputs);
  const std::optional<Timetable>& timetable_for(const Part& part);
  void add_coordinators(plan::JobId job, const JobNames& names, const std::vector<Part>& parts,
                        const BatchWorkflow& workflow);

  const Context& context_;
  const plan::Plan& plan_;
  Inputs& inputs_;
  ServerClock clock_;
  Deployment& deployment_;

  // The jobs' priorities are sorted, with the one that starts last at the front.
  std::vector<std::int64_t> priorities_;

  absl::node_hash_map<std::pair<time::DaySet, std::int64_t>, std::optional<Timetable>> timetables_;
};

}  // namespace pwc::backend::oozie
