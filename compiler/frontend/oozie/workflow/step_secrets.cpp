#include "compiler/frontend/oozie/workflow/step_secrets.h"

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/frontend/oozie/submission/secrets.h"
#include "compiler/secrets/actions.h"
#include "compiler/secrets/collector.h"

namespace pwc::frontend::oozie::workflow {

void leave_out_secrets(Step& step, Submission& submission) {
  std::vector<EvaluatedText*> texts;
  std::vector<secrets::ActionElement> elements;

  for (Part& part : step.parts) {
    const bool is_property =
        part.path.starts_with(configuration_prefix) || part.path.starts_with("credentials/");
    const std::string_view name = std::string_view(part.path).substr(part.path.rfind('/') + 1);

    if (!is_property) {
      texts.push_back(&part.evaluated);
      elements.push_back({name});
    } else if (spells_out_secret(std::string(name), part.evaluated.as_setting(),
                                 submission.loader)) {
      part.evaluated.value =
          el::Value::of_string(without_secret(name, part.evaluated, submission).value);
    }
  }

  const auto search = [&](std::span<const std::string_view> searched) {
    for (std::size_t index = 0; index < elements.size(); ++index) {
      elements[index].text = searched[index];
    }
    return secrets::find_in_action(submission.loader.context.secrets.names, step.work->name,
                                   elements);
  };
  oozie::leave_out_secrets(texts, search, submission);
}

}  // namespace pwc::frontend::oozie::workflow
