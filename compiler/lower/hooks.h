// A PBC job's hooks are worked out here, for a target that must know them before the job runs.

#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "compiler/ir/program.h"
#include "compiler/lower/setting.h"

namespace pwc::lower {

struct Notification {
  // This is one of the three notifications.
  plan::Hook::Kind kind = plan::Hook::Kind::MailNotification;

  bool is_on_success = false;
  bool is_on_failure = false;

  // Such a hook is also reached by an attempt that will be tried again.
  bool is_before_retries = false;

  // A setting that the hook lacks is an empty list or an empty text.
  Setting to;
  Setting callback_url;
  Setting api_key;
  Setting channel;
  Setting username;
};

struct Retries {
  // These are the attempts after the first, and the seconds before each.
  std::int64_t count = 0;
  std::int64_t interval = 0;
};

struct Hooks {
  enum class OnFailure : std::uint8_t { Fail, Skip, Discard };

  std::optional<Retries> retries;
  OnFailure on_failure = OnFailure::Fail;
  std::vector<Notification> notifications;

  // These name each `count`, `interval` or `on` that changes from run to run. Where there is one,
  // the rest does not hold for every run.
  std::vector<std::string_view> varying_settings;
};

Hooks lower_hooks(ir::Program& program, const plan::Batch& batch);

}  // namespace pwc::lower
