// A workflow that a properties file starts directly is a job with no schedule.

#pragma once

#include <string>

#include "compiler/frontend/oozie/workflow/workflows.h"

namespace pwc::frontend::oozie {

// The result is empty if the job's own properties do not settle the workflow's name.
std::string name_of_workflow(const xml::Element& workflow, Submission& submission);

// The name has been made distinct from those of all other jobs.
void add_workflow_job(const xml::Element& workflow, const std::string& name, Submission& submission,
                      workflow::Workflows& workflows);

}  // namespace pwc::frontend::oozie
