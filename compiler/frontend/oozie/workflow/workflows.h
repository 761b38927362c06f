// Follows a job's variables through its workflow and sub-workflows, and lowers them.

#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/frontend/oozie/submission/submission.h"
#include "compiler/frontend/oozie/workflow/graph.h"
#include "compiler/frontend/oozie/workflow/project_files.h"
#include "compiler/frontend/oozie/workflow/step.h"
#include "runtime/plan/workflow.h"

namespace pwc::frontend::oozie::workflow {

struct CompiledWorkflows {
  // As in `plan::Action`.
  std::vector<plan::Workflow> workflows;

  // The job's. It may be empty because the workflow's actions name several.
  ir::Text name_node;
  bool actions_differ_in_name_node = false;
};

class Workflows {
 public:
  Workflows(DocumentLoader& loader, ScannedFiles& scanned)
      : loader_(loader), files_(loader, scanned) {}

  // For a workflow that nothing starts.
  void check_structure(const xml::Element& workflow);

  // For one that a properties file starts, and that so has no schedule.
  void check(const xml::Element& workflow, Configuration configuration, Submission& submission);

  // For a coordinator's, which is null if it is remote.
  CompiledWorkflows compile(const xml::Element* workflow, Configuration configuration,
                            const ir::Text& run_id, Submission& submission);

 private:
  struct Structure {
    std::optional<Graph> graph;

    // Nothing until a job asks for them to be checked.
    std::optional<bool> has_sound_forks;
  };

  // The state of one job's descent.
  struct Traversal {
    Submission& submission;
    ir::Text run_id;

    // For the workflow that is being followed. Empty when no property or caller names one.
    ir::Text name_node;

    std::vector<const xml::Element*> callers;

    // Those that the workflow which is being followed inherits.
    Globals globals;

    // Calls in the later rounds of a recursion count apart.
    std::size_t visits = 0;
    std::size_t repeated_visits = 0;

    // Whether the workflow is the launcher's to run, so that it is only checked.
    bool is_handed_over = false;

    CompiledWorkflows compiled;
  };

  const Graph* graph_of(const xml::Element& workflow, const Configuration& configuration);

  // These add the workflow to `compiled`, and after it those that it calls.
  std::vector<MissingVariable> follow(const xml::Element* workflow, Configuration configuration,
                                      const ir::Text& id, Traversal& traversal);
  std::vector<MissingVariable> follow_nodes(const xml::Element& workflow,
                                            Configuration configuration, const ir::Text& id,
                                            Traversal& traversal);
  void follow_sub_workflow(Step& step, const Configuration& configuration, const Identity& identity,
                           Traversal& traversal);

  // Why a call is not followed, if it is not.
  std::optional<std::string> count_visit(const xml::Element* workflow, const EvaluatedText& path,
                                         Traversal& traversal);

  DocumentLoader& loader_;
  ProjectFiles files_;
  std::map<const xml::Element*, Structure> structures_;
};

}  // namespace pwc::frontend::oozie::workflow
