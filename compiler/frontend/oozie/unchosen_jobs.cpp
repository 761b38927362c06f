#include "compiler/frontend/oozie/unchosen_jobs.h"

#include <vector>

namespace pwc::frontend::oozie {

UnchosenJobs::UnchosenJobs(const Context& chosen)
    : inputs_(unchosen_inputs(chosen)),
      files_(chosen.files.file_system()),
      program_(plan::Plan()),
      secrets_(chosen.settings.secrets, learnt_, program_.texts(), unheard_),
      context_{chosen.settings, inputs_, files_, program_, unheard_, secrets_},
      oozie_files_(find_oozie_files(context_)) {
  budget_.allow_for_sources(oozie_files_.bytes);
}

void UnchosenJobs::submit(Locator& locator) {
  DocumentLoader& loader =
      loader_.emplace(context_, budget_, locator, std::vector<source::FileId>());

  try {
    collector_.emplace(loader, oozie_files_).submit();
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
