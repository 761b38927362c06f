#include "runtime/store/store.h"

#include <fmt/core.h>

namespace pwc::store {

std::vector<StepRecord> current_steps(Store& store, const Record& run) {
  const std::int32_t first = run.progress.first_attempt;
  std::vector<StepRecord> steps = first == 0 ? std::vector<StepRecord>() : store.steps(run.row);

  std::erase_if(steps, [&](const StepRecord& step) { return step.attempt < first; });
  return steps;
}

std::optional<Record> still_running(Store& store, const Record& attempt) {
  std::optional<Record> current = store.find(attempt.key);
  const bool is_same = current && current->row == attempt.row &&
                       current->progress.state == State::Running &&
                       current->progress.attempt == attempt.progress.attempt;
  return is_same ? std::move(current) : std::nullopt;
}

std::string describe_newer_format(std::int64_t version) {
  return fmt::format(
      "the store has format {}, which is newer than format {} that this release reads; upgrade pwc",
      version, store_format_version);
}

std::string describe_lock_timeout() {
  return fmt::format("the store is locked: another process has held it for {} seconds",
                     lock_wait_seconds);
}

}  // namespace pwc::store
