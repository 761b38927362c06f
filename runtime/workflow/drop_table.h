#pragma once

#include <string>
#include <vector>

#include "runtime/plan/plan.h"

namespace pwc::workflow {

// The call of HCatalog's client that deletes `hcat://server/database/table/key=value;key=value`, or
// without the keys the table. Throws std::invalid_argument for a URI that names neither.
std::vector<std::string> drop_call(const plan::Plan& plan, const std::string& uri);

}  // namespace pwc::workflow
