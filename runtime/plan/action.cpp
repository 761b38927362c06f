#include "runtime/plan/action.h"

#include "runtime/support/uri.h"

namespace pwc::plan {

std::vector<bool> required_inputs(const Action& action) {
  std::vector<bool> inputs(action.inputs.size(), action.logic.empty());
  std::vector<bool> conditions(action.logic.size(), true);

  for (std::size_t index = 0; index < action.logic.size(); ++index) {
    const Condition& condition = action.logic[index];
    const bool needs_each =
        condition.kind == Condition::Kind::And || condition.operands.size() == 1;

    for (const std::uint32_t operand : condition.operands) {
      if (condition.kind != Condition::Kind::Inputs) {
        conditions[operand] = conditions[index] && needs_each;
      } else if (conditions[index] && needs_each && condition.minimum < 0) {
        inputs[operand] = true;
      }
    }
  }
  return inputs;
}

std::string flag_path(std::string_view uri, std::string_view done_flag) {
  std::string path(uri);
  if (!done_flag.empty()) {
    path += '/';
    path += done_flag;
  }

  // Doubled slashes collapse, except for those that follow a scheme.
  const std::size_t scheme = path.find("://");
  std::size_t doubled = path.find("//", scheme == std::string::npos ? 0 : scheme + 3);
  while (doubled != std::string::npos) {
    path.erase(doubled, 1);
    doubled = path.find("//", doubled);
  }
  return path;
}

std::string flag_path(const Expressions& expressions, const Action& action, const Event& event,
                      std::string_view uri) {
  return flag_path(support::on_name_node(uri, action.name_node),
                   expressions.strings[event.done_flag]);
}

}  // namespace pwc::plan
