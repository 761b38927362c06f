// These functions work out what `DATES PATH...|PLAN` stands for.

#pragma once

#include <functional>
#include <optional>
#include <string>

#include "compiler/driver/compile.h"
#include "compiler/project/project.h"
#include "runtime/plan/plan.h"

namespace pwc::cli {

// A bad argument is thrown as a Failure.
time::DateRange parse_dates_argument(const std::string& text);

// A Failure is thrown if the plan has PBC jobs and they were not compiled for these dates.
void require_compiled(const plan::Plan& plan, time::DateRange dates);

// The runs come in the order of `plan::runs_on`, and memory does not grow with the range.
void for_each_run(const plan::Plan& plan, time::DateRange dates,
                  const std::function<void(const plan::Run&)>& visit);

bool names_plan(const project::Request& request);

// This reads one plan, or compiles sources without the graph checks. If it gives nothing, it has
// said why.
// With `dates`, it is as `with_named_workflows` gives it.
std::optional<plan::Plan> load_plan(const project::Request& request, const driver::Options& options,
                                    time::DateRange dates = {});

}  // namespace pwc::cli
