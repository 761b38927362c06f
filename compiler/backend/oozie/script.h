// Each shell action of a PBC job has a script, which is run as `sh SCRIPT DATE`.

#pragma once

#include <set>
#include <string>

#include "compiler/backend/common/context.h"

namespace pwc::backend::oozie {

struct Script {
  std::string text;

  // The script needs these variables in its environment.
  std::set<std::string> secrets;
};

Script step_script(plan::JobId job, const lower::Step& step, const Context& context);

// The script posts to an HTTP endpoint or to Slack.
Script notification_script(plan::JobId job, const lower::Notification& notification,
                           bool has_succeeded, const Context& context);

// The environment variable of this name holds the address of a Slack key.
std::string slack_variable(plan::JobId job, const lower::Notification& notification,
                           const Context& context);

}  // namespace pwc::backend::oozie
