#pragma once

#include "runtime/plan/plan.h"

namespace pwc::plan {

// Works out the plan's `naming`, and each job's `compared_needs` and `compared_products`, by the
// rules of products.h. Call it once the plan has all of its jobs.
void derive_compared_products(Plan& plan);

}  // namespace pwc::plan
