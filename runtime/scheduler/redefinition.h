#pragma once

#include "runtime/scheduler/deployment.h"

namespace pwc::scheduler {

// Brings the unfinished runs of the jobs that a plan has redefined in line with it: actions get
// their new numbers, and a new `skip` or `suspend` takes effect. The store still has the former
// plans, and is in a transaction that writes.
void redefine_runs(const plan::Plan& plan, const Deployment& deployment, store::Store& store);

// What becomes of a waiting run that would be registered as `planned` now, if that holds it.
std::optional<store::Progress> held(const store::Progress& progress,
                                    const store::Progress& planned);

}  // namespace pwc::scheduler
