// What a PBC job's hooks come to, for a target that must know it before the job runs.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/backend/common/context.h"

namespace pwc::backend {

struct Notice {
  // One of the three notifications.
  plan::Hook::Kind kind = plan::Hook::Kind::MailNotification;

  bool is_on_success = false;
  bool is_on_failure = false;

  // The addresses of a mail, or the name of Slack's key.
  std::vector<std::string> to;

  // The only part that may change from run to run.
  plan::TextId url{};

  std::string channel;
  std::string username;
};

struct Hooks {
  enum class Failure : std::uint8_t { Stands, IsSkipped, IsDiscarded };

  // Attempts after the first, and the seconds before each.
  std::int64_t retries = 0;
  std::int64_t retry_interval = 0;

  Failure failure = Failure::Stands;
  std::vector<Notice> notices;
};

// Reports a property that changes from run to run.
Hooks hooks_of(plan::JobId job, const Context& context);

}  // namespace pwc::backend
