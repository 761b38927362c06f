// This makes the rows of `status`.

#pragma once

#include "runtime/operations/status.h"
#include "runtime/report/json_values.h"

namespace pwc::report {

Json step_row(const operations::Step& step);
Json status_row(const operations::RunRow& row);

}  // namespace pwc::report
