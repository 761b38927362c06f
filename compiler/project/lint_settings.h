// These keys of pwc.toml say which findings a project wants to see.

#pragma once

#include "compiler/project/setting.h"
#include "compiler/project/settings.h"

namespace pwc::project {

void read_lint(const Setting& setting, Settings& settings);
void read_baseline(const Setting& setting, Settings& settings);
void read_given_at_submission(const Setting& setting, Settings& settings);

}  // namespace pwc::project
