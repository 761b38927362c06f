#include "compiler/frontend/oozie/unchosen_jobs.h"

namespace pwc::frontend::oozie {

UnchosenJobs::UnchosenJobs(const project::Inputs& inputs, const Context& chosen,
                           const Workers& workers)
    : environment_{chosen.settings, inputs, chosen.environment.files, chosen.environment.learnt},
      unit_(environment_, chosen.stop),
      files_(find_oozie_files(unit_.context(), workers)),
      budget_(chosen.stop) {
  budget_.allow_for_sources(files_.bytes);
}

void UnchosenJobs::submit(Locator& locator, SourceCaches& caches) {
  DocumentLoader& loader = loader_.emplace(unit_.context(), budget_, locator, caches);

  try {
    collector_.emplace(loader, files_).submit();
  } catch (const Budget::Exhausted&) {
    collector_.reset();
  }
}

void UnchosenJobs::start(const ApplicationKind& kind, const DocumentLoader& chosen) {
  // A workflow claims nothing further.
  if (!collector_ || &kind == &workflow_kind) {
    return;
  }

  try {
    collector_->start_named(kind);
    collector_->start_the_rest(kind, &chosen);
  } catch (const Budget::Exhausted&) {
    collector_.reset();
  }
}

}  // namespace pwc::frontend::oozie
