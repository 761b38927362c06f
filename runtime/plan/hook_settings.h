// The scheduler and every target ask here what the settings of a PBC job's hooks mean, so that they
// agree.

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/plan/batch.h"

namespace pwc::plan {

// The list is empty if the hook does not have that setting.
List hook_setting(const Expressions& expressions, const Hook& hook, std::string_view name);

// A `count` or an `interval` is taken as 0 if it is negative or no number.
double hook_number(const std::string& value);

// The values are those of an `on`, which names the results that a hook is for.
bool covers_result(const std::vector<std::string>& values, bool has_succeeded);

// The address for an `api_key` is held in an environment variable of this name.
std::string slack_variable(std::string_view api_key);

}  // namespace pwc::plan
