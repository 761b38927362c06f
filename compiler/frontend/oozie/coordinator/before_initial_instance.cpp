#include <algorithm>

#include <fmt/core.h>

#include "compiler/diagnostics/rules/oozie.h"
#include "compiler/frontend/oozie/coordinator/rules.h"

namespace pwc::frontend::oozie::coordinator {

// Reaching back past the first instance is how a job that needs its own past gets started, so
// only an action that is itself too early counts.
void check_before_initial_instance(const EventInContext& use, Reader& reader) {
  if (use.first_action >= use.instances.origin ||
      std::ranges::all_of(use.event.selections, &Selection::is_literal)) {
    return;
  }

  const Clock& clock = use.timetable.clock;
  reader
      .report(diagnostics::rules::before_initial_instance, use.dataset.initial_instance,
              fmt::format("there are actions before the initial-instance of `{}`, {}",
                          use.dataset.name, clock.format(use.instances.origin)))
      .note(clock.span, fmt::format("the first action is at {}", clock.format(use.first_action)))
      .note(use.event.span, fmt::format("until then `{}` is empty, and the action runs without it",
                                        use.event.name));
}

}  // namespace pwc::frontend::oozie::coordinator
