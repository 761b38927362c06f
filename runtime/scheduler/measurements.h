// These keep what `history` shows and what forecasts go by. Each is called within a transaction.

#pragma once

#include "runtime/scheduler/services.h"
#include "runtime/store/store.h"

namespace pwc::scheduler {

// The record shows the attempt as running. The plan is null for one that was reclaimed.
void log_attempt(store::Store& store, const Record& record, const plan::Plan* plan,
                 const plan::Run& run, const Outcome& outcome, Time finished);

// The waiting run has just been found to have all of its outside data. The result says whether that
// went into the timings, which it does only once, and only for a run that the clock has brought up.
bool log_arrival(store::Store& store, const Record& record, const plan::Plan& plan,
                 const plan::Run& run, Time now);

}  // namespace pwc::scheduler
