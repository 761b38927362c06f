#pragma once

#include "runtime/plan/plan.h"

namespace pwc::plan {

// The plan's `naming`, and each job's `compared_needs` and `compared_products`, are worked out by
// the rules of products.h. The plan must have all of its jobs by then.
void derive_compared_products(Plan& plan);

}  // namespace pwc::plan
