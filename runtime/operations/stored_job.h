// Questions about one job go by its definition, and so read no runs of the others.

#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runtime/operations/context.h"

namespace pwc::operations {

struct StoredJob {
  store::JobRecord record;

  // This plan defines the job, or was the last to do so, and has these templates of it.
  std::shared_ptr<const plan::Plan> shared_plan;
  const plan::Plan& plan = *shared_plan;
  std::vector<plan::JobId> templates;

  // This is set if the job was named by one of its runs.
  std::optional<store::Record> run;

  bool is_coordinator() const;
};

// The name is a job's, with or without its `_{date}`, or else a run's id. This is called within a
// transaction, and throws an Error with names that are like the missing one.
StoredJob find_job(store::Store& store, const RunName& name);

}  // namespace pwc::operations
