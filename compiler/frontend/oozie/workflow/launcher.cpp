#include "compiler/frontend/oozie/workflow/launcher.h"

#include <string>
#include <vector>

#include "compiler/frontend/oozie/workflow/command.h"
#include "compiler/frontend/oozie/workflow/options.h"
#include "embedded/submit_workflow_script.h"

namespace pwc::frontend::oozie::workflow {
namespace {

ir::Text properties_file_of(const Configuration& configuration, ir::Program& program) {
  std::vector<Assignment> assignments;

  for (const auto& [name, setting] : configuration.settings()) {
    if (setting.is_known && name != bundle_kind.path_property &&
        name != coordinator_kind.path_property) {
      assignments.push_back({name, setting.value});
    }
  }
  return as_properties(assignments, program);
}

}  // namespace

plan::Workflow launched_workflow(const Configuration& configuration, DocumentLoader& loader) {
  ir::Program& program = loader.context.program;
  ir::Texts& texts = program.texts();
  const std::vector<std::string>& launcher = loader.context.settings.workflows.launcher;
  const Setting* path = configuration.find(workflow_kind.path_property);

  loader.budget.spend(configuration.steps());

  Command command(loader);
  command.add_file(plan::WorkFile::Kind::Content, "job.properties",
                   properties_file_of(configuration, program));

  if (launcher.empty()) {
    command.add_submit_script("submit-workflow.sh", embedded::submit_workflow_script)
        .add("job.properties")
        .add_client("oozie");
  } else {
    command.add_all({launcher.begin(), launcher.end()})
        .add(path != nullptr ? path->value : "")
        .add("job.properties");
  }

  const plan::Activity launch{.type = texts.intern("launcher"),
                              .operations = {command.invocation},
                              .on_ok = 1,
                              .on_error = 2};
  return {{{texts.intern("launch"), launch},
           {texts.intern("end"), plan::End{}},
           {texts.intern("fail"), plan::Kill{texts.store("the launcher failed")}}}};
}

}  // namespace pwc::frontend::oozie::workflow
