#pragma once

#include "compiler/project/setting.h"

namespace pwc::project {

// This reads the table `[server]`.
void read_server(const Setting& setting, Settings& settings);

}  // namespace pwc::project
