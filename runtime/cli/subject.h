// What the commands without a plan work on.

#pragma once

#include <memory>

#include "runtime/cli/commands.h"
#include "runtime/store/store.h"

namespace pwc::run_cli {

// Throws Failure if there is none, since a mistyped path should not pass for an empty history.
// A dry run only reads, whatever the purpose.
std::unique_ptr<store::Store> open_existing_store(const Options& options,
                                                  store::Purpose purpose = store::Purpose::Write);

// The run that JOB names. Throws Failure, with some ids that are like it.
store::Record find_subject(store::Store& store, const Options& options);

}  // namespace pwc::run_cli
