// A coordinator as it is written, put right where it is loose, for the Oozie back end.

#pragma once

#include <string>
#include <utility>
#include <vector>

#include "compiler/frontend/oozie/coordinator/coordinator.h"
#include "compiler/frontend/oozie/coordinator/event.h"

namespace pwc::frontend::oozie::coordinator {

// A coordinator that has been read without a fault.
struct Reading {
  const Start& start;
  const Timetable& timetable;
  const std::vector<Event>& inputs;
  const std::vector<Event>& outputs;
  const Written& app_path;
  const std::vector<std::pair<std::string, Setting>>& action_properties;
};

// Copies the coordinator of the job that was added last, if copies are wanted.
void copy_last_job(const Reading& reading);

}  // namespace pwc::frontend::oozie::coordinator
