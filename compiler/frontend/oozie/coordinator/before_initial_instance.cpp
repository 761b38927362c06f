#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "compiler/frontend/oozie/coordinator/lints.h"
#include "compiler/frontend/oozie/rules/rules.h"

namespace pwc::frontend::oozie::coordinator {

// Reaching back past the first instance is how a job that needs its own past gets started, so
// only an action that is itself too early counts.
void check_before_initial_instance(const std::vector<EventInContext>& uses,
                                   ApplicationReader& reader) {
  diagnostics::Diagnostic* found = nullptr;
  std::set<const Dataset*> seen;

  for (const EventInContext& use : uses) {
    if (use.first_action >= use.instances.origin ||
        std::ranges::all_of(use.event.selections, &Selection::is_literal) ||
        !seen.insert(&use.dataset).second) {
      continue;
    }

    const ProcessingZone& processing_zone = use.timetable.processing_zone;
    const std::string instance = fmt::format("the initial-instance of `{}`, {}", use.dataset.name,
                                             processing_zone.format(use.instances.origin));

    // A start that is too early is one mistake, however many datasets show it.
    if (found != nullptr) {
      found->note(use.dataset.initial_instance.origin(), "they are also before " + instance);
      continue;
    }

    found = &reader.report(diagnostics::rules::before_initial_instance,
                           use.dataset.initial_instance, "there are actions before " + instance);
    found
        ->note(processing_zone.location,
               fmt::format("the first action is at {}", processing_zone.format(use.first_action)))
        .note(use.event.location,
              fmt::format("until then `{}` is empty, and the action runs without it",
                          use.event.name));
  }

  if (found != nullptr) {
    found->help("move the initial-instance back to the first action, or start the job later");
  }
}

}  // namespace pwc::frontend::oozie::coordinator
