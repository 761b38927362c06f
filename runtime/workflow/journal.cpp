#include "runtime/workflow/journal.h"

namespace pwc::workflow {

Journal::Journal(Host& host) : host_(host), attempt_(host.attempt().record.progress.attempt) {
  for (const store::StepRecord& step : host.load_steps()) {
    earlier_.emplace(step.path, step);
  }
}

std::optional<store::StepRecord> Journal::find(const std::string& path, std::int32_t since) const {
  const auto found = earlier_.find(path);
  if (found == earlier_.end() || found->second.attempt < since) {
    return std::nullopt;
  }
  return found->second;
}

void Journal::save(store::StepRecord& step) {
  step.attempt = attempt_;
  host_.save(step);
}

Properties Journal::begin_workflow(const std::string& path, const Properties& inputs,
                                   std::int32_t& since) {
  std::optional<store::StepRecord> start = find(path, since);
  if (!start) {
    start = store::StepRecord{
        .path = path, .state = store::State::Succeeded, .data = format_properties(inputs)};
    save(*start);
  }

  since = start->attempt;
  return parse_properties(start->data);
}

}  // namespace pwc::workflow
