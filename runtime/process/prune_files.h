#pragma once

#include <cstddef>
#include <functional>

#include "runtime/store/address.h"
#include "runtime/store/store.h"

namespace pwc::process {

// This says whether the files of a run may go. The store may no longer have a run of that row.
using MayPrune = std::function<bool(store::RowId)>;

// This removes the logs and work folders that this store's attempts have left under earlier dates,
// but for those that a process still writes to. The result is how many it removed.
//
// It must run before the records are pruned: a log that is in no list of written logs, as those of
// format 1 are not, is known only by its run's record.
std::size_t prune_files(const store::Address& address, store::Store& store, time::Day before,
                        const MayPrune& may_prune);

}  // namespace pwc::process
