#pragma once

#include <string>

#include "compiler/dependencies/timings.h"

namespace pwc::cli {

// The store is a file or a `mysql://` address, and is only read. A fault is thrown as a Failure.
dependencies::Timings read_timings(const std::string& store);

}  // namespace pwc::cli
