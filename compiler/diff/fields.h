// Fields hold all that a job template says but its schedule, under the names that a report uses.

#pragma once

#include <string>
#include <vector>

#include "compiler/diff/line.h"
#include "runtime/plan/plan.h"

namespace pwc::diff {

struct Field {
  std::string name;
  std::vector<Line> lines;

  // In a set, the order of the lines and repeats among them mean nothing.
  bool is_set = false;

  // A field whose expressions read too badly is shown by the values of one run.
  bool needs_example = false;
};

// Each name occurs once. What has its default value is left out.
std::vector<Field> fields_of(const plan::Plan& plan, const plan::Job& job);

}  // namespace pwc::diff
