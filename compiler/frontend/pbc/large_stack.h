#pragma once

#include <functional>

namespace pwc::frontend::pbc {

// Runs `work` on a stack that holds the deepest evaluation which the limits allow, whatever the
// process was started with, and waits for it. What it throws is thrown here.
void run_on_large_stack(const std::function<void()>& work);

}  // namespace pwc::frontend::pbc
