// The jobs that the PATHs leave out are started only to hear where their files are deployed, so
// that a job has the same files whether it is compiled alone or with all the others. What is wrong
// with them is not reported.

#pragma once

#include <optional>

#include "compiler/frontend/oozie/job_collector.h"
#include "compiler/frontend/unit_builder.h"

namespace pwc::frontend::oozie {

class UnchosenJobs {
 public:
  // The inputs must outlive this.
  UnchosenJobs(const project::Inputs& inputs, const Context& chosen, const Workers& workers);

  const OozieFiles& files() const { return files_; }

  source::ReadRecord reads() const { return unit_.context().files.reads(); }

  // Each of these steps follows the same step of the chosen jobs.
  void submit(Locator& locator, SourceCaches& caches);
  void start(const ApplicationKind& kind, const DocumentLoader& chosen);

 private:
  Environment environment_;

  // This unit is never linked.
  UnitBuilder unit_;

  OozieFiles files_;
  Budget budget_;

  std::optional<DocumentLoader> loader_;

  // The collector is dropped once the jobs have proved too many to start.
  std::optional<JobCollector> collector_;
};

}  // namespace pwc::frontend::oozie
