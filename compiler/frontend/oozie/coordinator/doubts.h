// A coordinator that lacks a value, or has a mistake, is still checked with the other jobs, as far
// as no finding can depend on that.

#pragma once

#include <vector>

#include "compiler/frontend/oozie/coordinator/event.h"
#include "compiler/ir/missing_jobs.h"

namespace pwc::frontend::oozie::coordinator {

// This removes the events whose instances, or their places among the others, depend on what is in
// doubt. The result has patterns for them, and for all else that may differ from what is kept.
ir::MissingJobs leave_out_doubts(const Timetable& timetable, bool has_logic,
                                 std::vector<Event>& inputs, std::vector<Event>& outputs);

}  // namespace pwc::frontend::oozie::coordinator
