// The Oozie back end gets a coordinator as it is written, but put right where it is loose.

#pragma once

#include <vector>

#include "compiler/frontend/oozie/coordinator/coordinator.h"
#include "compiler/frontend/oozie/coordinator/event.h"
#include "compiler/frontend/oozie/copy/application.h"

namespace pwc::frontend::oozie::coordinator {

// The coordinator has been read without a fault.
struct ParsedCoordinator {
  const StartedCoordinator& start;
  const Timetable& timetable;
  const std::vector<Event>& inputs;
  const std::vector<Event>& outputs;
};

// This copies the coordinator of the job that was added last into the program's Oozie sources.
void copy_last_job(const ParsedCoordinator& parsed, copy::WorkflowStart workflow);

}  // namespace pwc::frontend::oozie::coordinator
