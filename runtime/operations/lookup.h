// These find the store and the runs that a request names.

#pragma once

#include <memory>

#include "runtime/operations/context.h"

namespace pwc::operations {

// A missing store is an error, since a mistyped path should not pass for an empty history.
std::unique_ptr<store::Store> open_existing_store(const Context& context, store::Purpose purpose);

// The error for a missing run has some ids that are like its own.
store::Record find_run(store::Store& store, const RunName& name);

}  // namespace pwc::operations
