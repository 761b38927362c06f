#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/inspect/subject.h"

namespace pwc::inspect {

struct AffectedJob {
  std::string job;

  // A job that reads the subject itself has the depth 1.
  std::int64_t depth = 0;

  // On its shortest way from the subject, the job needs this product from this job. The producer is
  // empty where the product is the subject.
  std::string need;
  std::string producer;

  // The deadline is that of `deadline_of`.
  std::optional<std::int64_t> deadline;

  // The form is `file:line`.
  std::string source;
};

// These jobs are downstream of the subject on some date, in order of depth and then of name. A job
// that is the subject is left out.
std::vector<AffectedJob> impact_of(const Flow& flow, const Subject& subject);

}  // namespace pwc::inspect
