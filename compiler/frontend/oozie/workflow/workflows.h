// A job's variables are followed through its workflow and sub-workflows, which are then lowered.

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
#include "compiler/frontend/oozie/workflow/written_sla.h"
#include "runtime/plan/workflow.h"

namespace pwc::frontend::oozie::workflow {

struct CompiledWorkflows {
  // The workflows are laid out as in `plan::Action`.
  std::vector<plan::Workflow> workflows;

  // The job's name node may be empty because the workflow's actions name several.
  ir::Text name_node;
  bool actions_differ_in_name_node = false;

  // These are of the workflows, and of those of their actions that the job can reach.
  std::vector<WrittenSla> slas;
};

// The workflow does nothing but fail, with the message.
plan::Workflow failing_workflow(const std::string& message, ir::Texts& texts);

class Workflows {
 public:
  Workflows(DocumentLoader& loader, ScannedFiles& scanned)
      : loader_(loader), files_(loader, scanned) {}

  // A workflow that nothing starts has only its structure checked.
  void check_structure(const xml::Element& workflow);

  // The workflow is a job's own, and is null if it is remote.
  CompiledWorkflows compile(const xml::Element* workflow, Configuration configuration,
                            const ir::Text& run_id, Submission& submission);

 private:
  struct Structure {
    Graph graph;

    // The answer is unknown until a job asks for the forks to be checked.
    std::optional<bool> has_sound_forks;

    bool has_been_accepted = false;
  };

  // A traversal holds the state of one job's descent.
  struct Traversal {
    Submission& submission;
    ir::Text run_id;

    // The name node is that of the workflow being followed. It is empty when no property or caller
    // names one.
    ir::Text name_node;

    std::vector<const xml::Element*> callers;

    // The workflow that is being followed inherits these.
    Globals globals;

    // Calls in the later rounds of a recursion count apart.
    std::size_t visits = 0;
    std::size_t repeated_visits = 0;

    // This is the step that calls the workflow being followed, and is empty for the job's own.
    std::string path;

    // A workflow that is handed over is the launcher's to run, so it is only checked. This is the
    // path of the outermost such.
    std::optional<std::string> handed_over_at;

    std::string path_of(const Node& node) const {
      return path.empty() ? node.name : path + "/" + node.name;
    }

    CompiledWorkflows compiled;
  };

  // The faults that are the same for every job are reported on first need. Where a job
  // `is_followed`, that tells which of them are errors.
  Structure& structure_of(const xml::Element& workflow, bool is_followed);

  // This tells whether Oozie would accept the workflow's graph.
  bool is_accepted(Structure& structure, const Configuration& configuration);

  // These add the workflow to `compiled`, and after it those that it calls.
  std::vector<MissingVariable> follow(const xml::Element* workflow, Configuration configuration,
                                      const ir::Text& id, Traversal& traversal);
  std::vector<MissingVariable> follow_nodes(const xml::Element& workflow,
                                            Configuration configuration, const ir::Text& id,
                                            Traversal& traversal);
  std::vector<Step> follow_steps(const xml::Element& workflow, const Configuration& configuration,
                                 const Identity& identity, Traversal& traversal);
  void follow_sub_workflow(Step& step, const Configuration& configuration, const Identity& identity,
                           Traversal& traversal);

  // `owner` is a workflow or an action, which may have an SLA.
  static void add_sla(const xml::Element& owner, std::string step,
                      const Configuration& configuration, const Identity& identity,
                      Traversal& traversal);

  // The result says why a call is not followed, and is empty if it is followed.
  std::optional<std::string> count_visit(const xml::Element* workflow, const EvaluatedText& path,
                                         Traversal& traversal);

  DocumentLoader& loader_;
  ProjectFiles files_;
  std::map<const xml::Element*, Structure> structures_;
};

}  // namespace pwc::frontend::oozie::workflow
