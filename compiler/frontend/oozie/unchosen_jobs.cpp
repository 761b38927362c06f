#include "compiler/frontend/oozie/unchosen_jobs.h"

#include <vector>

namespace pwc::frontend::oozie {

UnchosenJobs::UnchosenJobs(const Context& chosen)
    : inputs_(unchosen_inputs(chosen)),
      files_(chosen.files.file_system()),
      program_(plan::Plan()),
      secrets_(chosen.settings.secrets, learnt_, program_.texts(), unheard_),
      context_{chosen.settings, inputs_, files_, program_, unheard_, secrets_},
      survey_(survey(context_)) {
  budget_.allow_for_sources(survey_.bytes);
}

void UnchosenJobs::submit(Locator& locator) {
  Session& session = session_.emplace(context_, budget_, locator, std::vector<source::FileId>());

  try {
    starter_.emplace(session, survey_).submit();
  } catch (const Budget::Exhausted&) {
    starter_.reset();
  }
}

void UnchosenJobs::start(const ApplicationKind& kind, const Session& chosen) {
  // A workflow claims nothing further.
  if (!starter_ || &kind == &workflow_kind) {
    return;
  }

  try {
    starter_->start_named(kind);
    starter_->start_the_rest(kind, &chosen);
  } catch (const Budget::Exhausted&) {
    starter_.reset();
  }
}

}  // namespace pwc::frontend::oozie
