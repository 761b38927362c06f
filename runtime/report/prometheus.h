#pragma once

#include <string>

#include "runtime/operations/metrics.h"

namespace pwc::report {

// The result is in Prometheus's text format.
std::string prometheus_text(const operations::Metrics& figures);

}  // namespace pwc::report
