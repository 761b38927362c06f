// The notes on a graph that are printed before and after its runs.

#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/cli/progress.h"
#include "runtime/scheduler/graph.h"
#include "runtime/scheduler/timing.h"

namespace pwc::run_cli {

// The second is for while runs are under way.
void print_notes(const std::vector<std::string>& notes);
void announce_notes(const std::vector<std::string>& notes, ProgressPrinter& printer);

// The first few of these needs that count as met without a success behind them.
std::vector<std::string> notes_on(const scheduler::Graph& graph,
                                  std::span<const scheduler::Assumption> assumptions);

// Says why selected runs still wait, where the reason is not just another of them.
void print_waits(const scheduler::Graph& graph, scheduler::Timing timing, store::Time now);

}  // namespace pwc::run_cli
