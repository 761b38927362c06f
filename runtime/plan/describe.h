// Time expressions are shown as people read them: `sales_{date-1}`, `logs/{YYYY}/{MM}`.

#pragma once

#include <string>

#include "runtime/plan/expression.h"

namespace pwc::plan {

std::string describe(const Expressions& expressions, NumberId number);
std::string describe(const Expressions& expressions, TextId text);

}  // namespace pwc::plan
