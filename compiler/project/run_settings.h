// These read the keys of `pwc.toml` that say how runs are scheduled and watched.

#pragma once

#include "compiler/project/setting.h"
#include "compiler/project/settings.h"

namespace pwc::project {

void read_time_limits(const Setting& setting, Settings& settings);
void read_deadlines(const Setting& setting, Settings& settings);
void read_wait_limits(const Setting& setting, Settings& settings);
void read_pools(const Setting& setting, Settings& settings);
void read_alerts(const Setting& setting, Settings& settings);

// The external products must have been read.
void read_awaited_products(const Setting& setting, Settings& settings);

}  // namespace pwc::project
