// A coordinator is compiled into a job template.

#pragma once

#include <optional>
#include <string>

#include "compiler/frontend/oozie/coordinator/datasets.h"
#include "compiler/frontend/oozie/submission/submission.h"
#include "compiler/frontend/oozie/workflow/workflows.h"

namespace pwc::frontend::oozie::coordinator {

// A coordinator is paired with the properties that it is started with, its defaults among them.
struct StartedCoordinator {
  Submission* submission = nullptr;
  const xml::Element* coordinator = nullptr;
  Configuration configuration;

  // The name is the coordinator's own, or that of its entry in a bundle.
  EvaluatedText name;

  // These come from the coordinator's bundle.
  std::optional<time::Instant> kick_off;
  bool is_critical = false;
};

// `entry_name` is the name that a bundle gives the coordinator.
StartedCoordinator start(const xml::Element& coordinator, Configuration configuration,
                         Submission& submission,
                         std::optional<EvaluatedText> entry_name = std::nullopt);

// The result is the path of the coordinator's workflow.
EvaluatedText read_app_path(const xml::Element& coordinator, ApplicationReader& reader);

// `job_name` is the start's name, made distinct from all others.
void compile(const StartedCoordinator& start, const std::string& job_name, DatasetLibrary& library,
             workflow::Workflows& workflows);

}  // namespace pwc::frontend::oozie::coordinator
