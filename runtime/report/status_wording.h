// These put a run's status into words, for `status` and `logs --follow`.

#pragma once

#include <string>

#include "runtime/operations/run_status.h"

namespace pwc::report {

// This is the record's note, unless there is a weightier reason why nothing moves the run on.
std::string status_note(const operations::RunStatus& status);

// This gives "was to succeed by 2027-01-06T06:00:00Z", or the like.
std::string describe_miss(const alerts::Miss& miss, const time::Zone& zone);

}  // namespace pwc::report
