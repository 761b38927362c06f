#pragma once

#include <functional>
#include <span>
#include <vector>

#include "runtime/cli/commands.h"
#include "runtime/scheduler/scheduler.h"

namespace pwc::run_cli {

struct SessionResult {
  scheduler::Tally tally;
  bool saw_trouble = false;
  bool was_interrupted = false;
};

// Gives registered runs to take on, among which may be those that were given before.
using MoreRuns = std::function<std::vector<plan::Run>()>;

// Joins the scheduler to this host, and drives it until it is done. The runs are registered.
// `more` is asked at each poll until then. Throws Failure if the scheduler had to give up.
SessionResult run_session(const Options& options, const scheduler::Policy& policy,
                          scheduler::Clock& clock, store::Store& store, const plan::Plan& plan,
                          scheduler::Graph& graph, std::span<const plan::Run> runs,
                          const MoreRuns& more = {});

}  // namespace pwc::run_cli
