// The partitions that `hcat://` URIs name are written as by the HCatalog functions of coordinators.

#pragma once

#include <string>

#include "runtime/el/calls.h"

namespace pwc::el {

// `function` is one of `PartitionFilter` to `PartitionExport`.
std::string call_on_partitions(Function function, const std::string& uris,
                               const std::string& detail);

}  // namespace pwc::el
