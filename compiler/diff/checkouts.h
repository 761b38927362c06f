#pragma once

#include "runtime/plan/plan.h"

namespace pwc::diff {

// The plan is made to read as if it had been compiled in the other's checkout, so that paths under
// `$home` are no change.
void move_to_checkout_of(const plan::Plan& other, plan::Plan& plan);

}  // namespace pwc::diff
