// What a PBC job's hooks come to, for a target that must know it before the job runs.

#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "compiler/backend/common/context.h"

namespace pwc::backend {

struct Notice {
  // One of the three notifications.
  plan::Hook::Kind kind = plan::Hook::Kind::MailNotification;

  bool is_on_success = false;
  bool is_on_failure = false;

  // Then it is reached by an attempt that will be tried again, too.
  bool is_before_retrial = false;

  // These may change from run to run. One that is not set is empty.
  plan::List to;
  plan::TextId callback_url{};
  plan::TextId api_key{};
  plan::TextId channel{};
  plan::TextId username{};
};

struct Retrial {
  // Attempts after the first, and the seconds before each.
  std::int64_t retries = 0;
  std::int64_t interval = 0;
};

struct Hooks {
  enum class Failure : std::uint8_t { Stands, IsSkipped, IsDiscarded };

  std::optional<Retrial> retrial;
  Failure failure = Failure::Stands;
  std::vector<Notice> notices;
};

// Reports a `count`, `interval` or `on` that changes from run to run.
Hooks hooks_of(plan::JobId job, const Context& context);

}  // namespace pwc::backend
