// What the settings of a PBC job's hooks mean, to the scheduler and to every target alike.

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/plan/batch.h"

namespace pwc::plan {

// Empty for one that is not set.
List hook_setting(const Expressions& expressions, const Hook& hook, std::string_view name);

// A `count` or an `interval`. 0 for what is negative or no number.
double hook_number(const std::string& value);

// Whether the values of an `on` take in this result.
bool covers_result(const std::vector<std::string>& values, bool has_succeeded);

// The environment variable that holds the address for an `api_key`.
std::string slack_variable(std::string_view api_key);

}  // namespace pwc::plan
