#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "runtime/operations/context.h"
#include "runtime/scheduler/registrar.h"

namespace pwc::operations {

// A selection names some of the runs of a plan file.
struct Selection {
  std::filesystem::path plan;
  time::DateRange dates;

  // Unless this is empty, only the runs whose ids hold a match are selected.
  std::string filter;

  // Unless this is empty, the plan is only this part of its project.
  std::string part;

  // Unless this is empty, only the runs of the jobs with these names are selected.
  std::vector<std::string> jobs;
};

// The plan is the selection's. To select no run is an error.
scheduler::ChosenRuns choose_runs(const plan::Plan& plan, const Selection& selection);

// These are the two halves of that, for a selection that spans several plans.
scheduler::ChosenRuns fitting_runs(const plan::Plan& plan, const Selection& selection);
void require_some_runs(std::size_t count, const Selection& selection);

// This gives the ids of the selected runs, and needs no store.
void list_planned_runs(const Selection& selection, const Visit<std::string>& visit);

}  // namespace pwc::operations
