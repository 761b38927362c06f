#pragma once

#include <vector>

#include "runtime/scheduler/catalog.h"
#include "runtime/store/store.h"

namespace pwc::scheduler {

// The registered runs, of any date, that need what `root` makes, directly or through each other.
// What `latest` and `future` once picked is not known, and does not count. By date.
std::vector<store::Record> downstream_of(const plan::Run& root, Catalog& catalog,
                                         store::Store& store);

}  // namespace pwc::scheduler
