// This turns a job's waits into inputs: flags for what PBC jobs make, and paths for the rest.

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "compiler/backend/oozie/instance_range.h"
#include "compiler/backend/oozie/job_names.h"
#include "compiler/lower/awaited_days.h"

namespace pwc::backend::oozie {

struct Input {
  Dataset dataset;

  // Every run of the job is in one of these. They live as long as the `Inputs`.
  const std::vector<RunGroup>* groups = nullptr;

  source::Location need;
};

// This gives the seconds from the start of a PBC run's date until its action, for a run that is due
// `delay` seconds after that start.
std::int64_t action_delay(std::int64_t delay);

class Inputs {
 public:
  Inputs(const Context& context, const support::Store<plan::JobId, JobNames>& names)
      : context_(context),
        plan_(context.program.plan()),
        names_(names),
        waits_(lower::lower_waits(context.program)) {}

  // A coordinator has inputs already, so it gets only the flags.
  std::vector<Input> of(plan::JobId job, ServerClock clock);

 private:
  // For each source of a query, this holds the groups of runs of each track.
  using Tracks = std::vector<std::vector<std::vector<RunGroup>>>;

  // These two add to the query, and give the datasets of each source that they add.
  std::vector<std::vector<Dataset>> add_flags(lower::DaysQuery& query) const;
  std::vector<Dataset> add_outside_data(lower::DaysQuery& query, source::Location place) const;

  std::optional<Tracks> tracks_of(const lower::DaysQuery& query, plan::JobId job,
                                  ServerClock clock) const;

  const Context& context_;
  const plan::Plan& plan_;
  const support::Store<plan::JobId, JobNames>& names_;
  lower::Waits waits_;

  std::map<std::tuple<std::string, lower::TimingId, std::int64_t>, std::optional<Tracks>> tracks_;
};

}  // namespace pwc::backend::oozie
