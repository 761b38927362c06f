#include "compiler/frontend/oozie/workflow/action_checks.h"

#include <string>
#include <vector>

#include <absl/strings/match.h>

#include "compiler/frontend/oozie/el/deferred.h"
#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/ir/without_holes.h"

namespace pwc::frontend::oozie::workflow {

// The value of an option is seldom meant to be split, unlike one that stands for options.
void check_unsplit_values(const Action& action) {
  for (const Part& part : action.step.parts) {
    const bool is_for_java = part.path == "java-opts" || part.path == "java-opt";
    if (!is_for_java && part.path != "command" && part.path != "spark-opts") {
      continue;
    }

    bool is_value = false;
    for (const ir::Text& word : split_words(part.evaluated.value.text, blanks)) {
      if (!is_value && word.literals().empty() &&
          el::reads_workflow_facts(action.program, word.holes().front().piece)) {
        action
            .report(diagnostics::rules::not_honoured, part.evaluated.location,
                    "a value that only the run knows is not split at its spaces")
            .help("write the options out, and let the run give only their values");
      }
      is_value = !is_for_java && word.literal_before(0).starts_with('-');
    }
  }
}

void check_default_files(const Action& action) {
  const Setting* list = action.application.configuration.find("oozie.default.configuration.path");

  if (list != nullptr && list->value != ir::Text()) {
    action
        .report(diagnostics::rules::not_honoured, list->location,
                "the files of `oozie.default.configuration.path` are not read")
        .help("move their properties into the `config-default.xml` beside the workflow");
  }
}

void check_class_path_inheritance(const Action& action) {
  const std::string name = "oozie.wf.subworkflow.classpath.inheritance";
  const std::vector<const EvaluatedText*> own =
      action.step.all(std::string(configuration_prefix) + name);
  const Setting* inherited = action.application.configuration.find(name);

  if (own.empty() && inherited == nullptr) {
    return;
  }

  const Setting setting = own.empty() ? *inherited : own.back()->as_setting();
  if (absl::EqualsIgnoreCase(ir::without_holes(setting.value), "true")) {
    action
        .report(diagnostics::rules::not_honoured, setting.location,
                "a sub-workflow does not get the `lib` folder of its caller")
        .help("name that folder in the sub-workflow's `oozie.libpath`");
  }
}

}  // namespace pwc::frontend::oozie::workflow
