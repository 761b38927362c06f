#pragma once

#include <vector>

#include "compiler/diff/compared_plan.h"
#include "compiler/diff/diff.h"

namespace pwc::diff {

// A job that is in both plans is compared on the dates on which it runs in both.
std::vector<Change> compare_templates(const JobPair& job);

// For a job that is in only one plan, all that it does is listed as additions.
std::vector<Change> list_templates(const ComparedPlan& compared, const Templates& templates);

}  // namespace pwc::diff
