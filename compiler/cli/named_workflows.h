// A job with no schedule runs only when the file that starts it is itself a PATH.

#pragma once

#include "compiler/driver/compile.h"

namespace pwc::cli {

// In the result, each such job has one run, on the first of the dates.
plan::Plan with_named_workflows(const driver::Compilation& compilation, time::DateRange dates);

// If no job of the plan has a schedule, this says how to run one.
void explain_lack_of_schedules(const plan::Plan& plan);

}  // namespace pwc::cli
