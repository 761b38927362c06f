// An `<sla:info>` may stand in a coordinator's action, in a workflow or in a workflow's action.

#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "compiler/frontend/oozie/submission/application_reader.h"

namespace pwc::frontend::oozie::workflow {

struct WrittenSla {
  const xml::Element* info = nullptr;

  // The path is that of a step, as in `plan::Sla`.
  std::string step;

  // The step is one that the launcher runs, so pwc-run never sees it.
  bool is_launchers = false;

  // Each element that says something to pwc is here by its name, with one job's variables filled
  // in.
  std::map<std::string, EvaluatedText, std::less<>> terms;

  std::optional<Obstacle> obstacle;

  // The result is null for a term that is not there.
  const EvaluatedText* term(std::string_view name) const;
};

WrittenSla evaluate_sla(const xml::Element& info,
                        const std::function<EvaluatedText(const xml::Text&)>& evaluate);

}  // namespace pwc::frontend::oozie::workflow
