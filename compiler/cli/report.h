#pragma once

#include <string>

#include "compiler/driver/compile.h"

namespace pwc::cli {

// A person is shown the findings and their number. Nothing is printed if there are none.
void report_findings(const driver::Compilation& compilation, bool is_verbose = false);

// The text reads like "12 jobs". The templates of a job that differs from day to day count once.
std::string counted_jobs(const plan::Plan& plan);

}  // namespace pwc::cli
