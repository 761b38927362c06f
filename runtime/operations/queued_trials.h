// A process that runs no commands tries a project's channels by way of the outbox. The alert then
// goes as real ones do: from a worker or tick, with that one's environment.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/alerts/project.h"
#include "runtime/operations/context.h"
#include "runtime/operations/effect.h"
#include "runtime/operations/runners.h"

namespace pwc::operations {

struct TrialRequest {
  // This is as for `chosen_projects`.
  std::string project;

  bool is_dry_run = false;
  std::optional<Digest> shown;
};

struct QueuedTrials {
  // These projects get a trial alert.
  std::vector<alerts::Project> projects;

  // So many get none, since their last has yet to be delivered.
  std::size_t pending = 0;

  Runners runners;
  Digest digest{};
};

// It is an error if none of the projects has a channel.
QueuedTrials queue_trial_alerts(const Context& context, const TrialRequest& request);

}  // namespace pwc::operations
