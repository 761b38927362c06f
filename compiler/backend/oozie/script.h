// The scripts of a PBC job's shell actions. Each is run as `sh SCRIPT DATE`.

#pragma once

#include <set>
#include <string>

#include "compiler/backend/common/context.h"

namespace pwc::backend::oozie {

struct Script {
  std::string text;

  // The variables that it needs in its environment.
  std::set<std::string> secrets;
};

Script step_script(plan::JobId job, const lower::Step& step, const Context& context);

// Posts to an HTTP endpoint or to Slack.
Script notification_script(plan::JobId job, const lower::Notification& notification,
                           bool has_succeeded, const Context& context);

// The environment variable that holds the address of a Slack key.
std::string slack_variable(plan::JobId job, const lower::Notification& notification,
                           const Context& context);

}  // namespace pwc::backend::oozie
