#include "runtime/workflow/journal.h"

#include <algorithm>
#include <random>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

namespace pwc::workflow {
namespace {

// Workflows name folders and tables after their ids, so these have only letters, digits and dashes,
// as Oozie's do.
std::string with_plain_characters(const std::string& name) {
  constexpr std::size_t max_size = 60;
  std::string plain;

  for (const char byte : name.substr(name.size() - std::min(name.size(), max_size))) {
    if (absl::ascii_isalnum(byte)) {
      plain += byte;
    } else if (!plain.empty() && !plain.ends_with('-')) {
      plain += '-';
    }
  }
  return plain;
}

// Neither a counter nor the attempt would do: runs are deleted, and stores share a file system.
std::string unique_suffix() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}", random(), random());
}

}  // namespace

bool is_workflow_start(const store::StepRecord& record) {
  return record.path.empty() || record.path.ends_with('/');
}

std::string sub_workflow_prefix(const store::StepRecord& caller) {
  return caller.path + (caller.failures == 0 ? "" : fmt::format("#{}", caller.failures + 1)) + "/";
}

void resume_steps(store::Store& store, const store::Record& run) {
  for (store::StepRecord& step : store::current_steps(store, run)) {
    if (is_workflow_start(step)) {
      ++step.failures;
      store.save_step(run.row, step);
    } else if (step.state == store::State::Failed) {
      store.save_step(run.row, {.path = step.path,
                                .state = store::State::Waiting,
                                .attempt = step.attempt,
                                .failures = step.failures,
                                .data = std::move(step.data)});
    }
  }
}

Journal::Journal(AttemptContext& context)
    : context_(context), attempt_(context.attempt().record.progress.attempt) {
  for (const store::StepRecord& step : context.load_steps()) {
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
  context_.save(step);
}

WorkflowStart Journal::begin_workflow(const std::string& path, const support::Properties& inputs,
                                      std::int32_t since) {
  std::optional<store::StepRecord> start = find(path, since);
  if (!start) {
    start = store::StepRecord{.path = path,
                              .state = store::State::Succeeded,
                              .note = unique_suffix(),
                              .data = support::format_properties(inputs)};
    save(*start);
  }

  return {.inputs = support::parse_properties(start->data),
          .id = with_plain_characters(context_.attempt().record.id + "/" + path) + start->note,
          .resumptions = start->failures,
          .attempt = start->attempt};
}

}  // namespace pwc::workflow
