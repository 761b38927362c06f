#include "runtime/cli/steps.h"

#include <algorithm>

#include <fmt/format.h>

#include "runtime/cli/output.h"
#include "runtime/workflow/journal.h"

namespace pwc::run_cli {
namespace {

std::string remarks_on(const store::StepRecord& step, const store::Record& run) {
  std::string text = step.note.substr(0, step.note.find('\n'));

  if (step.failures > 0) {
    text += fmt::format(" (retry {})", step.failures);
  }
  if (step.attempt != run.progress.attempt) {
    text += fmt::format(" (in attempt {})", step.attempt);
  }
  return text.substr(text.starts_with(' ') ? 1 : 0);
}

}  // namespace

std::vector<store::StepRecord> steps_of(store::Store& store, const store::Record& run) {
  std::vector<store::StepRecord> steps = store::current_steps(store, run);

  std::erase_if(steps, workflow::is_workflow_start);
  std::ranges::stable_sort(steps, {}, [](const store::StepRecord& step) {
    return step.started.value_or(store::Time::max());
  });

  for (store::StepRecord& step : steps) {
    if (step.state == store::State::Running &&
        (run.progress.state != store::State::Running || step.attempt != run.progress.attempt ||
         !store.is_alive(run.progress.owner))) {
      step.state = store::State::Waiting;
      step.note = "was cut off";
    }
  }
  return steps;
}

std::string format_steps(const std::vector<store::StepRecord>& steps, const store::Record& run,
                         std::string_view margin) {
  std::size_t width = 0;
  for (const store::StepRecord& step : steps) {
    width = std::max(width, step.path.size());
  }

  std::string lines;
  for (const store::StepRecord& step : steps) {
    const std::string took =
        step.started && step.finished ? format_duration(*step.finished - *step.started) : "";

    lines += fmt::format("{}step {:<{}}  {:<9}  {:>6}  {}", margin, step.path, width,
                         store::name_of(step.state), took, remarks_on(step, run));
    lines.erase(lines.find_last_not_of(' ') + 1);
    lines += '\n';
  }
  return lines;
}

}  // namespace pwc::run_cli
