#pragma once

#include <string>
#include <vector>

#include "compiler/frontend/oozie/coordinator/event.h"
#include "compiler/frontend/oozie/coordinator/input_logic.h"

namespace pwc::frontend::oozie::coordinator {

// These functions give an action's configuration and SLA its times, its names and its events.
struct ActionFunctions {
  el::Value operator()(const el::Call& call) const;

  el::Value name;
  ir::Text id;
  const ProcessingZone& processing_zone;
  const std::vector<Event>& inputs;
  const std::vector<Event>& outputs;
  const InputLogic& logic;
  ApplicationReader& reader;
};

}  // namespace pwc::frontend::oozie::coordinator
