#include "compiler/frontend/unit_builder.h"

#include <utility>

#include "compiler/ir/survey.h"
#include "compiler/ir/symbols.h"

namespace pwc::frontend {

UnitBuilder::UnitBuilder(const Environment& environment, std::stop_token stop)
    : unit_(std::make_shared<ir::Unit>(
          plan::Plan{.zone = environment.settings.zone, .dates = environment.settings.dates})),
      files_(environment.files.branch()),
      collector_(environment.settings.secrets, environment.learnt, *unit_),
      context_{.environment = environment,
               .files = files_,
               .program = unit_->program,
               .diagnostics = unit_->findings,
               .secrets = collector_,
               .stop = std::move(stop)} {
  if (environment.keeps_symbols) {
    unit_->symbols = std::make_shared<ir::Symbols>();
    context_.symbols = unit_->symbols.get();
  }
  if (environment.keeps_survey) {
    unit_->survey = std::make_shared<ir::Survey>();
    context_.survey = unit_->survey.get();
  }
}

ir::SharedUnit UnitBuilder::finish(ir::Globals globals) {
  unit_->globals = std::move(globals);
  unit_->files = files_.all();
  unit_->reads = files_.reads();

  if (unit_->symbols) {
    unit_->symbols->finish(*unit_);
  }
  return unit_;
}

}  // namespace pwc::frontend
