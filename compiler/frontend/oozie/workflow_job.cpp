#include "compiler/frontend/oozie/workflow_job.h"

#include <utility>

#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/submission/application_reader.h"

namespace pwc::frontend::oozie {

// What is wrong with the name is reported when the workflow is compiled.
std::string name_of_workflow(const xml::Element& workflow, Submission& submission) {
  ApplicationReader reader(submission, submission.configuration);
  reader.held_back.emplace();

  const EvaluatedText name = reader.evaluate_fully(workflow.attribute("name"), el::Phase::Name);
  return name.is_known() && name.value.text.is_constant() ? name.word() : "";
}

void add_workflow_job(const xml::Element& workflow, const std::string& name, Submission& submission,
                      workflow::Workflows& workflows) {
  const DocumentLoader& loader = submission.loader;
  ir::Program& program = loader.context.program;
  ir::Texts& texts = program.texts();

  const ir::Text id = ir::Text(name + "@") + texts.digits(program.algebra().run_number());
  workflow::CompiledWorkflows compiled =
      workflows.compile(&workflow, submission.configuration, id, submission);

  if (!compiled.slas.empty()) {
    loader.context.diagnostics
        .report(diagnostics::rules::sla_not_kept, compiled.slas.front().info->location,
                "pwc-run watches no SLA of a workflow that is started directly")
        .note(submission.start, "this job has no schedule, so no run of it is ever due");
  }

  plan::Action action{
      .controls = {.concurrency = -1},
      .app_path = texts.store(submission.configuration.find(workflow_kind.path_property)->value),
      .workflows = std::move(compiled.workflows),
      .name_node = compiled.name_node.is_constant() ? compiled.name_node.expect_constant() : ""};

  // Several files may start one workflow, so the job is declared where it is started.
  const source::File& file = loader.context.files[submission.start.file];
  program.add_job({.name = texts.intern(name),
                   .id = texts.store(id),
                   .schedule = program.add_schedule(plan::Unscheduled()),
                   .work = std::move(action),
                   .file = texts.intern(loader.shown_path(file.path)),
                   .line = file.position(submission.start.begin).line},
                  {submission.start, workflow.attribute("name").location});
}

}  // namespace pwc::frontend::oozie
