#include "compiler/frontend/oozie/submission/latent_errors.h"

#include <algorithm>
#include <array>

#include "compiler/diagnostics/rules.h"
#include "compiler/frontend/oozie/rules/rules.h"

namespace pwc::frontend::oozie {
namespace {

// Oozie meets these mistakes only when a run comes to the node.
constexpr std::array rules_of_nodes{
    &diagnostics::rules::ambiguous_path,     &diagnostics::rules::forbidden_property,
    &diagnostics::rules::invalid_expression, &diagnostics::rules::invalid_value,
    &diagnostics::rules::missing_file,       &diagnostics::rules::outside_project,
    &diagnostics::rules::property_loop,      &diagnostics::rules::refused_action};

}  // namespace

const char* reason_for(Reach reach) {
  switch (reach) {
    case Reach::ErrorPath:
      return "this is on an error path, where a run comes only when something else goes wrong";
    case Reach::KillMessage:
      return "Oozie evaluates a kill node's message only when the workflow ends there";
    default:
      return "a run in which nothing else goes wrong never evaluates this";
  }
}

void soften_errors(Reach reach, std::size_t first, diagnostics::Diagnostics& out) {
  for (std::size_t index = first; reach != Reach::Success && index < out.size(); ++index) {
    diagnostics::Diagnostic& found = out[index];

    if (std::ranges::count(rules_of_nodes, found.rule) > 0) {
      found.rule = &diagnostics::rules::latent_error;
      found.severity = found.rule->severity;
      found.notes.insert(found.notes.begin(), {reason_for(reach)});
    }
  }
}

}  // namespace pwc::frontend::oozie
