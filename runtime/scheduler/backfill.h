// These tell the runs of a backfill from today's.

#pragma once

#include <span>

#include "runtime/scheduler/plan_catalog.h"
#include "runtime/scheduler/services.h"

namespace pwc::scheduler {

// The run was entered over a day after it was due, be it by hand or by a tick that was catching up.
// So its times say nothing about how today's runs are doing.
bool is_backfill(const plan::Plan& plan, const plan::Run& run, const Progress& progress);

// An operator enters or sets back runs of these dates with one command. They all give way if they
// begin before the current dates or span many, so that they keep their order among themselves.
store::Entry entry_by_hand(const plan::Plan& plan, time::DateRange dates, Time now);
store::Entry entry_by_hand(PlanCatalog& catalog, std::span<const Record> records, Time now);

// The runs that one tick enters keep their order too, and give way only if it has far to catch up.
store::Entry entry_by_tick(time::DateRange backlog, Time now);

// Today's runs get slots and places in pools before such a run does.
bool gives_way(const plan::Plan& plan, const plan::Run& run, const Progress& progress, Time now);

}  // namespace pwc::scheduler
