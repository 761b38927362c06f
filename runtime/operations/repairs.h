// With these an operator sets the states of runs. Each changes all of its runs or none, and refuses
// a run that a live runtime is running.

#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/operations/context.h"
#include "runtime/workflow/outputs.h"

namespace pwc::operations {

struct RerunRequest {
  RunName run;

  // All that depends on the run is set back too, on any date.
  bool downstream = false;

  // The run goes on from the failed step of its workflow.
  bool resumes = false;

  workflow::Cleanup cleanup = workflow::Cleanup::Flags;
  bool is_dry_run = false;
};

// A rerun removes this output, unless the output says why it stays.
struct RunOutput {
  std::string run;
  workflow::OldOutput output;
};

// This sets runs back to waiting, and gives them as they were, with the named one first. In a dry
// run, and where data is at stake, it visits their outputs before it changes anything.
std::vector<store::Record> rerun(const Context& context, const RerunRequest& request,
                                 const Visit<RunOutput>& visit);

// This gives the run as it was. It refuses the state Running, which only a runtime can give.
store::Record mark(const Context& context, const RunName& name, store::State state);

struct Deletion {
  std::string id;
  bool has_existed = false;
};

std::vector<Deletion> delete_runs(const Context& context, std::span<const RunName> names);

}  // namespace pwc::operations
