// These say what a change has done, or in a dry run would do.

#pragma once

#include <optional>
#include <string>

#include "runtime/operations/pauses.h"
#include "runtime/operations/provide.h"
#include "runtime/operations/prune.h"
#include "runtime/operations/repairs.h"
#include "runtime/operations/stop.h"
#include "runtime/scheduler/registrar.h"
#include "runtime/support/json.h"

namespace pwc::report {

// With the state that it is given, the row has its previous one too.
support::Json changed_row(const store::Record& run, std::optional<store::State> state);

// This follows a count of runs, as "no longer in the project" does. The state is that of a mark.
std::string reason_for(operations::Omission omission, store::State state);

// This gives "2 of them are running, so that would be refused for now".
std::string describe_running(std::size_t runs);

// Each of these is one line.
std::string describe_rerun(const operations::Repair& repair,
                           const operations::RerunRequest& request);
std::string describe_mark(const operations::Repair& repair, const operations::MarkRequest& request);
std::string describe_pause(const operations::PauseResult& result,
                           const operations::PauseRequest& request);
std::string describe_registration(const scheduler::Registration& registration,
                                  const scheduler::RegistrationOptions& options, bool is_dry_run);
std::string describe_pruning(const std::optional<operations::Pruned>& pruned, bool is_dry_run);

// Each of these has one line at least.
std::vector<std::string> describe_stop(const operations::StopResult& result, bool is_dry_run);
std::vector<std::string> describe_provision(const operations::ProvideResult& result,
                                            const operations::ProvideRequest& request);

}  // namespace pwc::report
