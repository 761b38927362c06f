#include "runtime/process/scripts.h"

#include <utility>

#include "runtime/plan/evaluate.h"

namespace pwc::process {

std::vector<Script> scripts_of(const plan::Expressions& expressions, const plan::Batch& batch,
                               const plan::Moment& moment) {
  std::vector<Script> scripts;

  for (const plan::Step& step : batch.steps) {
    const std::string id = batch.is_composite ? plan::render(expressions, step.id, moment) : "";
    for (std::string& text : plan::render(expressions, step.commands, moment)) {
      scripts.push_back({id, std::move(text)});
    }
  }
  return scripts;
}

}  // namespace pwc::process
