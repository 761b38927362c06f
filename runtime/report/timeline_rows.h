// These make the rows of a timeline.

#pragma once

#include "runtime/operations/timeline.h"
#include "runtime/report/json_values.h"

namespace pwc::report {

// The remark of the first explains a run by itself, and that of the second below its producer.
Json timeline_row(const operations::Timeline& timeline, const operations::TimelineRun& run);
Json path_step_row(const operations::Timeline& timeline, const operations::PathStep& step);

}  // namespace pwc::report
