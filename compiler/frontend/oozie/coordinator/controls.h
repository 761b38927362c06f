#pragma once

#include "compiler/frontend/oozie/submission/application_reader.h"
#include "runtime/plan/action.h"

namespace pwc::frontend::oozie::coordinator {

// What `<controls>` leaves out, or leaves empty, comes from the project.
plan::Controls read_controls(const xml::Element& controls, ApplicationReader& reader);

// A value that is known but is no integer is reported. An empty one gives nothing.
std::optional<std::int64_t> read_integer(const EvaluatedText& evaluated, std::string_view noun,
                                         ApplicationReader& reader);

}  // namespace pwc::frontend::oozie::coordinator
