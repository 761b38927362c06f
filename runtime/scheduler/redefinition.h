#pragma once

#include "runtime/scheduler/deployment.h"

namespace pwc::scheduler {

// This brings the unfinished runs of the jobs that a plan has redefined in line with it: actions
// get their new numbers, and a new `skip` or `suspend` takes effect. It gives notices of the runs
// that ticks will miss. The store still has the former plans, and is in a transaction that writes.
std::vector<Notice> redefine_runs(const plan::Plan& plan, const Deployment& deployment,
                                  const JobTable& job_table, store::Store& store);

// If a waiting run would now be registered as held, it takes that state from `planned`.
std::optional<store::Progress> with_planned_hold(const store::Progress& progress,
                                                 const store::Progress& planned);

}  // namespace pwc::scheduler
