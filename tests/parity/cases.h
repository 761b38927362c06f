// These are the tables of cases/, as README.md describes them.

#pragma once

#include <functional>
#include <map>
#include <string>

#include <nlohmann/json.hpp>

namespace pwc::parity {

using Json = nlohmann::json;

// A rule takes the array of a case's arguments.
using Rule = std::function<Json(const Json&)>;

// Both are keyed by names such as `uris.normal_uri`.
using Rules = std::map<std::string, Rule>;
using Tables = std::map<std::string, Json>;

const Tables& tables();

// These rules need a plan or a schedule to be built first.
Rules plan_rules();

}  // namespace pwc::parity
