#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "runtime/support/properties.h"
#include "runtime/workflow/attempt_context.h"

namespace pwc::workflow {

struct WorkflowStart {
  support::Properties inputs;

  // For `wf:id()` and `wf:run()`.
  std::string id;
  std::int32_t resumptions = 0;

  // In which the workflow began.
  std::int32_t attempt = 0;
};

// Whether the record is of a workflow's start, and not of a step.
bool is_workflow_start(const store::StepRecord& record);

// For `rerun --resume`, within its transaction. Each failed step gets one more try, and the
// workflow itself sees that what follows it is run again.
void resume_steps(store::Store& store, const store::Record& run);

// What earlier attempts recorded of a run's steps, and the way to record more.
//
// A record counts only if it is no older than those of the steps that led to it. So once a step is
// run again, all that follows it is too.
class Journal {
 public:
  explicit Journal(AttemptContext& context);

  // The attempt that is under way.
  std::int32_t attempt() const { return attempt_; }

  // `since` is the attempt in which the steps before it finished.
  std::optional<store::StepRecord> find(const std::string& path, std::int32_t since) const;

  // Stamps the record with this attempt.
  void save(store::StepRecord& step);

  // Records what a workflow begins with, unless an earlier attempt has, and gives what holds.
  // `path` is empty, or ends in a slash.
  WorkflowStart begin_workflow(const std::string& path, const support::Properties& inputs,
                               std::int32_t since);

 private:
  AttemptContext& context_;
  std::int32_t attempt_;
  std::map<std::string, store::StepRecord> earlier_;
};

}  // namespace pwc::workflow
