#pragma once

#include <vector>

#include "compiler/diff/compared_plan.h"
#include "compiler/diff/diff.h"

namespace pwc::diff {

// What a job that is in both plans does differently, on the dates on which it runs in both.
std::vector<Change> compare_templates(const JobPair& job);

// What a job that is in one plan does, as additions.
std::vector<Change> list_templates(const ComparedPlan& compared, const Templates& templates);

}  // namespace pwc::diff
