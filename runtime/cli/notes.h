// The notes on a graph that are printed before and after its runs.

#pragma once

#include "runtime/scheduler/graph.h"
#include "runtime/scheduler/timing.h"

namespace pwc::run_cli {

// Says which needs of the graph count as met without a success behind them.
void print_assumptions(const scheduler::Graph& graph);

// Says why selected runs still wait, where the reason is not just another of them.
void print_waits(const scheduler::Graph& graph, scheduler::Timing timing, store::Time now);

}  // namespace pwc::run_cli
