#include "compiler/frontend/oozie/coordinator/survey.h"

#include <string>

#include "compiler/frontend/oozie/workflow/survey.h"
#include "compiler/ir/without_holes.h"
#include "runtime/support/uri.h"

namespace pwc::frontend::oozie::coordinator {
namespace {

std::vector<ir::SurveyedEvent> survey_events(const Context& context,
                                             const std::vector<Event>& events,
                                             const ir::Text& name_node) {
  std::vector<ir::SurveyedEvent> surveyed;

  for (const Event& event : events) {
    if (event.dataset == nullptr) {
      continue;
    }

    const std::string uri =
        support::on_name_node(event.dataset->uri_template.word(), ir::without_holes(name_node));
    workflow::survey_data(context, uri);
    workflow::surveyed_job(context)->files.insert(event.dataset->location.file);

    surveyed.push_back({event.name, workflow::shown_in_survey(context, uri),
                        event.dataset->is_hcatalog() ? "" : event.dataset->done_flag});
  }
  return surveyed;
}

}  // namespace

void survey_coordinator(const Context& context, const SurveyedCoordinator& coordinator) {
  ir::SurveyedJob* job = workflow::surveyed_job(context);
  if (job == nullptr) {
    return;
  }

  const auto& [root, inputs, outputs, name_node, has_failed] = coordinator;
  job->has_failed = has_failed;
  job->inputs = survey_events(context, inputs, name_node);
  job->outputs = survey_events(context, outputs, name_node);

  const bool has_timeout =
      root["controls"].find("timeout") != nullptr || context.settings.controls.timeout >= 0;
  if (!inputs.empty() && !has_timeout) {
    job->differences.insert(ir::Difference::NoTimeout);
  }
  if (!outputs.empty()) {
    job->differences.insert(ir::Difference::Rerun);
  }
  if (root["action"]["info"].find("alert-contact") != nullptr) {
    workflow::survey_mail(context, "SLA alerts");
  }
}

}  // namespace pwc::frontend::oozie::coordinator
