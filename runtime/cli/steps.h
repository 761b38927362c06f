// How the steps of a run's workflow are shown.

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/store/store.h"

namespace pwc::run_cli {

// Those that have begun, in that order. One that a dead runtime left running is given as waiting.
std::vector<store::StepRecord> steps_of(store::Store& store, const store::Record& run);

// A line for each, after the margin.
std::string format_steps(const std::vector<store::StepRecord>& steps, const store::Record& run,
                         std::string_view margin);

}  // namespace pwc::run_cli
