// Time expressions are shown as people read them: `sales_{date-1}`, `logs/{YYYY}/{MM}`.

#pragma once

#include <string>

#include "runtime/plan/expression.h"

namespace pwc::plan {

std::string describe(const Expressions& expressions, NumberId number);
std::string describe(const Expressions& expressions, TextId text);

// Jobs are named by `describe`, which tells any two texts apart. A message has this instead: what
// would take a formula is `{...}`.
std::string describe_briefly(const Expressions& expressions, TextId text);

}  // namespace pwc::plan
