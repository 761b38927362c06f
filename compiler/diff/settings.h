#pragma once

#include <vector>

#include "compiler/diff/diff.h"

namespace pwc::diff {

// The settings are those of `pwc.toml` that a plan carries.
std::vector<Change> compare_settings(const plan::Plan& before, const plan::Plan& after);

}  // namespace pwc::diff
