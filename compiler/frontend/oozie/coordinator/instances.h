#pragma once

#include "compiler/frontend/oozie/coordinator/event.h"

namespace pwc::frontend::oozie::coordinator {

// The selections and searches of `element` are added to an event that has its dataset and pattern.
// The result is false after a fault.
bool read_instances(const xml::Element& element, const time::Recurrence& instances,
                    const Timetable& timetable, ApplicationReader& reader, Event& event);

}  // namespace pwc::frontend::oozie::coordinator
