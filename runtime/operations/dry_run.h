#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/operations/context.h"
#include "runtime/operations/selection.h"
#include "runtime/operations/waits.h"

namespace pwc::operations {

struct PlannedRun {
  std::string id;
  std::vector<std::string> awaited_paths;
  std::vector<std::string> awaited_products;

  // These are names.
  std::vector<std::string> pools;

  // An action has the lines that workflow::dry_run_lines gives.
  std::vector<std::string> commands;
};

struct DryRun {
  // Of the selected runs, those that are in neither of the other counts are not waiting.
  std::int64_t selected = 0;
  std::int64_t would_start = 0;
  std::int64_t could_not_start = 0;

  Waits waits;
};

// The result is that for `PlannedRun::commands`. It throws el::EvaluationError.
std::vector<std::string> commands_of(const Context& context, const scheduler::PlanCatalog& catalog,
                                     const plan::Run& run);

// This visits the runs that `run` would start, in an order that it could start them in one by one,
// supposing that all succeed and that all data comes. It changes nothing, and makes no store.
DryRun dry_run(const Context& context, const Selection& selection, bool is_isolated,
               const Visit<Assumptions>& visit_assumptions, const Visit<PlannedRun>& visit);

}  // namespace pwc::operations
