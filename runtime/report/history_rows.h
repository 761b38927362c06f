// These make the rows of `history` and `next`.

#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runtime/operations/job_history.h"
#include "runtime/operations/next_runs.h"
#include "runtime/report/json_values.h"

namespace pwc::report {

std::string_view outcome_of(const store::AttemptRecord& attempt);
std::optional<store::Duration> time_taken(const store::AttemptRecord& attempt);

// Every row has every key.
Json event_row(const operations::HistoryEvent& event, const std::string& job);

Json next_run_row(const operations::NextRun& run, const std::string& job);

}  // namespace pwc::report
