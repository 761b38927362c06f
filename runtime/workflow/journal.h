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

  // `wf:id()` and `wf:run()` give these.
  std::string id;
  std::int32_t resumptions = 0;

  // The workflow began in this attempt.
  std::int32_t attempt = 0;
};

// A record is either of a workflow's start or of a step.
bool is_workflow_start(const store::StepRecord& record);

// This starts the paths of the steps in the sub-workflow that a step calls. Each retry has its own.
std::string sub_workflow_prefix(const store::StepRecord& caller);

// `rerun --resume` calls this within its transaction. Each failed step gets one more try, and the
// workflow itself sees that what follows it is run again.
void resume_steps(store::Store& store, const store::Record& run);

// The journal has what earlier attempts recorded of a run's steps, and records more.
//
// A record counts only if it is no older than those of the steps that led to it. So once a step is
// run again, all that follows it is too.
class Journal {
 public:
  explicit Journal(AttemptContext& context);

  // This is the attempt that is under way.
  std::int32_t attempt() const { return attempt_; }

  // `since` is the attempt in which the steps before this one finished.
  std::optional<store::StepRecord> find(const std::string& path, std::int32_t since) const;

  // The record is stamped with this attempt.
  void save(store::StepRecord& step);

  // What a workflow begins with is recorded, unless an earlier attempt has done that, and the
  // result is the start that holds. `path` is empty, or ends in a slash.
  WorkflowStart begin_workflow(const std::string& path, const support::Properties& inputs,
                               std::int32_t since);

 private:
  AttemptContext& context_;
  std::int32_t attempt_;
  std::map<std::string, store::StepRecord> earlier_;
};

}  // namespace pwc::workflow
