// The partitions that `hcat://` URIs name, as the HCatalog functions of coordinators write them.

#pragma once

#include <string>

#include "runtime/plan/calls.h"

namespace pwc::plan {

// Takes `PartitionFilter` to `PartitionExport`.
std::string call_on_partitions(Function function, const std::string& uris,
                               const std::string& detail);

}  // namespace pwc::plan
