#pragma once

#include <string>

#include "compiler/driver/compile.h"

namespace pwc::cli {

// Shows the findings to a person, and how many there are. Prints nothing if there are none.
void report_findings(const driver::Compilation& compilation);

// "12 jobs". The templates of a job that differs from day to day count once.
std::string counted_jobs(const plan::Plan& plan);

}  // namespace pwc::cli
