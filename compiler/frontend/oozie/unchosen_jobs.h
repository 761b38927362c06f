// The project's jobs that the PATHs leave out. They are started only to hear where their files are
// deployed, so that a job has the same files whether it is compiled alone or with all the others.
// What is wrong with them is not reported.

#pragma once

#include <optional>

#include "compiler/frontend/oozie/job_collector.h"
#include "compiler/secrets/ledger.h"

namespace pwc::frontend::oozie {

class UnchosenJobs {
 public:
  explicit UnchosenJobs(const Context& chosen);

  const OozieFiles& files() const { return oozie_files_; }

  // These follow the same steps of the chosen jobs.
  void submit(Locator& locator);
  void start(const ApplicationKind& kind, const DocumentLoader& chosen);

 private:
  project::Inputs inputs_;
  source::Files files_;
  ir::Program program_;
  diagnostics::Diagnostics unheard_;
  secrets::LearntProperties learnt_;
  secrets::Ledger secrets_;
  Context context_;
  OozieFiles oozie_files_;
  Budget budget_;

  std::optional<DocumentLoader> loader_;

  // Nothing once they have proved too many to start.
  std::optional<JobCollector> collector_;
};

}  // namespace pwc::frontend::oozie
