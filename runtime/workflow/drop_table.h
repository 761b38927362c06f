#pragma once

#include <string>
#include <vector>

#include "runtime/plan/plan.h"

namespace pwc::workflow {

// The result is the call of HCatalog's client that deletes
// `hcat://server/database/table/key=value;key=value`, or without the keys the table. A URI that
// names neither throws std::invalid_argument.
std::vector<std::string> drop_call(const plan::Plan& plan, const std::string& uri);

}  // namespace pwc::workflow
