// These put the facts of `why` into words. What to do about them is for each front to say.

#pragma once

#include <string>

#include "runtime/operations/why.h"

namespace pwc::report {

// The words follow the id of the run that the line is about, and may take several lines.
std::string describe(const operations::WhyLine& line);

}  // namespace pwc::report
