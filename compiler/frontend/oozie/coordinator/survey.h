#pragma once

#include <vector>

#include "compiler/frontend/oozie/coordinator/event.h"

namespace pwc::frontend::oozie::coordinator {

struct SurveyedCoordinator {
  const xml::Element& root;
  const std::vector<Event>& inputs;
  const std::vector<Event>& outputs;
  const ir::Text& name_node;
  bool has_failed = false;
};

// This tells the unit's survey of the coordinator, if there is a survey.
void survey_coordinator(const Context& context, const SurveyedCoordinator& coordinator);

}  // namespace pwc::frontend::oozie::coordinator
