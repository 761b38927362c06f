// Variables that have no value. They are gathered over a whole job, and reported together.

#pragma once

#include <cstdint>
#include <set>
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

  // This stands for another use of the variable as well, from now on.
  void add_use(const MissingVariable& other);

  std::string name;
  source::Span span;
  Effect effect;

  // A property whose name this one is probably a slip for.
  std::string similar;
  source::Span similar_span;

  // A fix puts the similar name at these places too.
  std::set<source::Span> other_uses;

  source::Span emptied_at;

  // The `<sub-workflow>` that would have to pass it.
  source::Span caller;
};

void append_missing(std::vector<MissingVariable>& to, const std::vector<MissingVariable>& more);

// `start` is where the job starts, if a properties file does that.
void report_missing(const std::vector<MissingVariable>& missing, source::Span start,
                    diagnostics::Diagnostics& out);

}  // namespace pwc::frontend::oozie
