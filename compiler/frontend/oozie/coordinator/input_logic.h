#pragma once

#include <set>
#include <string>
#include <vector>

#include "compiler/frontend/oozie/coordinator/event.h"

namespace pwc::frontend::oozie::coordinator {

struct InputLogic {
  // There are no conditions when the action needs all of its inputs.
  std::vector<plan::Condition> conditions;

  // `coord:dataIn` can ask for these names.
  std::set<std::string> names;
};

InputLogic read_input_logic(const xml::Element& element, const std::vector<Event>& inputs,
                            const Timetable& timetable, ApplicationReader& reader);

}  // namespace pwc::frontend::oozie::coordinator
