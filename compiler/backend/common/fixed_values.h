// The settings of a job that a target must know before the job runs.

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/backend/common/context.h"

namespace pwc::backend {

// Both report a value that changes from run to run. `setting` is its word in the source.
std::vector<std::string> fixed_values(const plan::List& list, std::string_view setting,
                                      plan::JobId job, const Context& context);
std::string fixed_value(plan::TextId text, std::string_view setting, plan::JobId job,
                        const Context& context);

}  // namespace pwc::backend
