// Takes an input as far through pwc as it will go. Whatever these throw is a fault.

#pragma once

#include <map>
#include <string>

#include "runtime/plan/plan.h"

namespace pwc::fuzz {

// From a relative path to its text.
using Sources = std::map<std::string, std::string>;

// Compiles and checks the sources, prints the findings, and reads back and expands the plan.
void exercise(const Sources& sources);

// Spells out the first runs of each job, and looks for their producers.
void exercise(const plan::Plan& plan);

}  // namespace pwc::fuzz
