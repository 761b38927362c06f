// Variables that have no value are gathered over a whole job, and reported together.

#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/frontend/oozie/submission/configuration.h"

namespace pwc::frontend::oozie {

struct MissingVariable {
  // The mildest effect comes first.
  enum class Effect : std::uint8_t {
    FailsBranch,  // on some runs, or on none
    FailsWorkflow,
    RefusesJob
  };

  MissingVariable(std::string variable, source::Location use, Effect consequence,
                  const Configuration& configuration);

  // This stands for another use of the variable as well, from now on.
  void add_use(const MissingVariable& other);

  std::string name;
  source::Location location;
  Effect effect;

  // The variable's name is probably a slip for that of this property.
  std::string similar;
  source::Location similar_location;

  // A fix puts the similar name at these places too.
  std::set<source::Location> other_uses;

  source::Location emptied_at;

  // This `<sub-workflow>` would have to pass the variable.
  source::Location caller;
};

void append_missing(std::vector<MissingVariable>& to, const std::vector<MissingVariable>& more);

// `start` is where the job starts, if a properties file does that.
void report_missing(const std::vector<MissingVariable>& missing, source::Location start,
                    diagnostics::Diagnostics& out);

}  // namespace pwc::frontend::oozie
