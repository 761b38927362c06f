// These functions tell the unit's survey what the job that is being compiled needs.

#pragma once

#include <string>
#include <vector>

#include "compiler/frontend/oozie/submission/document_loader.h"
#include "compiler/ir/survey.h"
#include "runtime/plan/workflow.h"

namespace pwc::frontend::oozie::workflow {

// The result is null if there is no survey.
ir::SurveyedJob* surveyed_job(const Context& context);

// A survey is printed, so any password in the text is blanked.
std::string shown_in_survey(const Context& context, const std::string& text);

// These three do nothing unless there is a survey.

void survey_source(const DocumentLoader& loader, const xml::Element& workflow, bool is_handed_over);

// The name node is the job's.
void survey_steps(const Context& context, const std::vector<plan::Workflow>& workflows,
                  const ir::Text& name_node);

// `what` keeps pwc-run from running a step.
void survey_obstacle(const Context& context, const std::string& what);

// The rest need one.

// The type is the action's own element, such as `hive`.
void survey_action(const Context& context, const std::string& type);

// The job looks for data under the URI, or takes its done-flag away.
void survey_data(const Context& context, const std::string& uri);

void survey_launcher(const Context& context);
void survey_mail(const Context& context, const char* use);

}  // namespace pwc::frontend::oozie::workflow
