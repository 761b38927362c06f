#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/operations/job_history.h"
#include "runtime/operations/status.h"

namespace pwc::operations {

// This is what the plan says of a run now, which an earlier attempt may not have had.
struct RunDefinition {
  // The path is relative to the project's root.
  std::string file;
  std::uint32_t line = 0;

  store::Time due;
  bool is_workflow = false;

  // These are as a dry run shows them, with the names of secrets. If they cannot be worked out for
  // the run's date, the problem says why.
  std::vector<std::string> commands;
  std::string problem;
};

struct RunDetails {
  // A run that only the plan has is given as it would be registered.
  RunRow row;
  bool is_registered = true;

  // Ticks register the runs of its job as they fall due.
  bool is_ticked = false;

  // The name is empty unless pwc.toml gives one.
  std::string project;

  // An orphan has none.
  std::optional<RunDefinition> definition;

  // The oldest of each comes first. The actions are those of operators on this very run.
  std::vector<HistoryEvent> attempts;
  std::vector<HistoryEvent> actions;
};

RunDetails run_details(const Context& context, const RunName& name);

}  // namespace pwc::operations
