#include "runtime/operations/steps.h"

#include <algorithm>

#include "runtime/workflow/journal.h"

namespace pwc::operations {

std::vector<Step> steps_of(store::Store& store, const store::Record& run) {
  std::vector<Step> steps;

  for (const store::StepRecord& record : store::current_steps(store, run)) {
    if (workflow::is_workflow_start(record)) {
      continue;
    }

    const bool is_of_last_attempt = record.attempt == run.progress.attempt;
    const bool was_cut_off = record.state == store::State::Running &&
                             (run.progress.state != store::State::Running || !is_of_last_attempt ||
                              !store.is_alive(run.progress.owner));

    steps.push_back({.path = record.path,
                     .state = was_cut_off ? store::State::Waiting : record.state,
                     .attempt = record.attempt,
                     .is_of_last_attempt = is_of_last_attempt,
                     .retries = record.failures,
                     .started = record.started,
                     .finished = record.finished,
                     .note = record.note,
                     .was_cut_off = was_cut_off});
  }

  std::ranges::stable_sort(
      steps, {}, [](const Step& step) { return step.started.value_or(store::Time::max()); });
  return steps;
}

}  // namespace pwc::operations
