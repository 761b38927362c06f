#include "compiler/driver/front_ends.h"

#include <utility>

#include "compiler/driver/fingerprint.h"
#include "compiler/frontend/oozie/oozie.h"
#include "compiler/frontend/pbc/pbc.h"
#include "compiler/secrets/alerts.h"
#include "compiler/secrets/programs.h"

namespace pwc::driver {

FrontEnds::FrontEnds(const project::Request& request, const Compilation& opened,
                     const Options& options)
    : project_(opened.project),
      files_(opened.files),
      options_(options),
      workers_(options.threads > 0 ? options.threads : frontend::usable_cores(), options.stop),
      fingerprint_(fingerprint_of_settings(request, opened, options)) {}

void FrontEnds::run(const secrets::Learnt& learnt, const frontend::UnitSink& sink) const {
  compile_settings(learnt, sink);
  compile_pbc(learnt, sink);
  compile_oozie(learnt, sink);
}

frontend::Environment FrontEnds::environment(const secrets::Learnt& learnt,
                                             const source::Files& files) const {
  return {.settings = project_.settings,
          .inputs = project_.inputs,
          .files = files,
          .learnt = learnt,
          .keeps_oozie_sources = options_.keeps_oozie_sources,
          .keeps_symbols = options_.keeps_symbols,
          .keeps_survey = options_.keeps_survey,
          .cache = options_.cache.get(),
          .fingerprint = with_secrets(fingerprint_, learnt)};
}

void FrontEnds::compile_settings(const secrets::Learnt& learnt,
                                 const frontend::UnitSink& sink) const {
  const frontend::Environment whole = environment(learnt, files_);
  frontend::UnitBuilder unit(whole);
  const frontend::Context& context = unit.context();

  secrets::point_out_in_programs(project_.settings, context.secrets);
  context.program.set_alerts(
      secrets::alerts_without_secrets(project_.settings, context.program.texts(), context.secrets));
  sink(unit.finish());
}

// PBC sees only the properties that have no place, so an edit that moves the others is nothing to
// it.
void FrontEnds::compile_pbc(const secrets::Learnt& learnt, const frontend::UnitSink& sink) const {
  const secrets::Learnt by_name{.properties = {.names = learnt.properties.names}};
  frontend::pbc::compile(environment(by_name, files_), workers_, sink);
}

// What a path means depends on all of Oozie's jobs, so the cache has their units as one entry.
void FrontEnds::compile_oozie(const secrets::Learnt& learnt, const frontend::UnitSink& sink) const {
  if (!options_.cache) {
    frontend::oozie::compile(environment(learnt, files_), workers_, sink);
    return;
  }

  const source::Files recorded = files_.branch();
  const frontend::Environment whole = environment(learnt, recorded);
  UnitCache::Key key{with_inputs(whole.fingerprint, project_.inputs), "oozie"};

  if (const auto kept = options_.cache->find(key, files_)) {
    for (const ir::SharedUnit& unit : kept->units) {
      sink(unit);
    }
    return;
  }

  UnitCache::Entry entry;
  frontend::oozie::compile(whole, workers_, [&](const ir::SharedUnit& unit) {
    entry.units.push_back(unit);
    entry.reads.add(unit->reads);
    sink(unit);
  });

  entry.reads.add(recorded.reads());
  options_.cache->keep(std::move(key), std::move(entry));
}

}  // namespace pwc::driver
