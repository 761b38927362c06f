// The scripts of a PBC job's shell actions. Each is run as `sh SCRIPT DATE`.

#pragma once

#include <set>
#include <string>

#include "compiler/backend/common/hooks.h"

namespace pwc::backend::oozie {

struct Script {
  std::string text;

  // The variables that it needs in its environment.
  std::set<std::string> secrets;
};

Script step_script(plan::JobId job, const plan::Step& step, const Context& context);

// Posts to an HTTP endpoint or to Slack.
Script notice_script(plan::JobId job, const Notice& notice, bool has_succeeded,
                     const Context& context);

// The environment variable that holds the address of a Slack key.
std::string slack_variable(plan::JobId job, const Notice& notice, const Context& context);

}  // namespace pwc::backend::oozie
