// A PBC job's hooks have a say in the result of an attempt.

#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/plan/batch.h"
#include "runtime/scheduler/services.h"

namespace pwc::scheduler {

struct HookResult {
  State state = State::Succeeded;

  // The interval applies when the state is Waiting.
  Duration retry_interval{};

  // The remark is added to the note of a failure that does not end as one.
  std::string remark;

  std::vector<Notification> notifications;
};

// `failures` counts this attempt's too. The failure of an attempt that `is_stopped` stands, and is
// only notified.
HookResult apply_hooks(const plan::Expressions& expressions, const std::vector<plan::Hook>& hooks,
                       const plan::Moment& moment, bool has_succeeded, std::int64_t failures,
                       bool is_stopped);

}  // namespace pwc::scheduler
