// Variables that have no value. They are gathered over a whole job, and reported together.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/frontend/oozie/submission/configuration.h"

namespace pwc::frontend::oozie {

struct MissingVariable {
  // From the mildest.
  enum class Effect : std::uint8_t {
    FailsBranch,  // on some runs, or on none
    FailsWorkflow,
    RefusesJob
  };

  MissingVariable(std::string variable, source::Span use, Effect consequence,
                  const Configuration& configuration);

  std::string name;
  source::Span span;
  Effect effect;

  // A property whose name this one is probably a slip for.
  std::string similar;
  source::Span similar_span;

  source::Span emptied_at;

  // The `<sub-workflow>` that would have to pass it.
  source::Span caller;
};

void append_missing(std::vector<MissingVariable>& to, const std::vector<MissingVariable>& more);

// `start` is where the job starts, if a properties file does that.
void report_missing(const std::vector<MissingVariable>& missing, source::Span start,
                    diagnostics::Diagnostics& out);

}  // namespace pwc::frontend::oozie
