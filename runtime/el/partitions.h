// The partitions that `hcat://` URIs name, as the HCatalog functions of coordinators write them.

#pragma once

#include <string>

#include "runtime/el/calls.h"

namespace pwc::el {

// Takes `PartitionFilter` to `PartitionExport`.
std::string call_on_partitions(Function function, const std::string& uris,
                               const std::string& detail);

}  // namespace pwc::el
