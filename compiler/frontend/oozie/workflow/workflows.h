// Follows a job's variables through its workflow and sub-workflows.

#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/frontend/oozie/submission/submission.h"
#include "compiler/frontend/oozie/workflow/graph.h"
#include "compiler/frontend/oozie/workflow/step.h"
#include "runtime/plan/workflow.h"

namespace pwc::frontend::oozie::workflow {

class Workflows {
 public:
  explicit Workflows(Session& session) : session_(session) {}

  // For a workflow that nothing starts.
  void check_structure(const xml::Element& workflow);

  // For one that a properties file starts, and that so has no schedule.
  void check(const xml::Element& workflow, Configuration configuration, Submission& submission);

  // For a coordinator's. Nothing when Oozie would refuse its structure.
  std::optional<plan::Workflow> compile(const xml::Element& workflow, Configuration configuration,
                                        const ir::Text& run_id, Submission& submission);

 private:
  struct Structure {
    std::optional<Graph> graph;

    // Nothing until a job asks for them to be checked.
    std::optional<bool> has_sound_forks;
  };

  struct Outcome {
    // Null when the structure is at fault.
    const Graph* graph = nullptr;

    std::vector<Step> steps;
    std::vector<Missing> missing;
  };

  // The state of one job's descent.
  struct Descent {
    Submission& submission;
    ir::Text run_id;
    std::vector<const xml::Element*> callers;
    std::size_t visits = 0;
  };

  const Graph* graph_of(const xml::Element& workflow, const Configuration& configuration);
  Outcome follow_from_top(const xml::Element& workflow, Configuration configuration,
                          Descent descent);
  Outcome follow(const xml::Element& workflow, Configuration configuration, Descent& descent);
  std::vector<Missing> follow_sub_workflow(const Step& step, const Configuration& configuration,
                                           Descent& descent);

  Session& session_;
  std::map<const xml::Element*, Structure> structures_;
};

}  // namespace pwc::frontend::oozie::workflow
