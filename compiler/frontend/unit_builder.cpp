#include "compiler/frontend/unit_builder.h"

#include <utility>

namespace pwc::frontend {

UnitBuilder::UnitBuilder(const Environment& environment, std::stop_token stop)
    : unit_({.zone = environment.settings.zone, .dates = environment.settings.dates}),
      files_(environment.files.branch()),
      collector_(environment.settings.secrets, environment.learnt, unit_),
      context_{.environment = environment,
               .files = files_,
               .program = unit_.program,
               .diagnostics = unit_.findings,
               .secrets = collector_,
               .stop = std::move(stop)} {}

ir::Unit& UnitBuilder::finish() {
  unit_.files = files_.all();
  unit_.reads = files_.reads();
  return unit_;
}

}  // namespace pwc::frontend
