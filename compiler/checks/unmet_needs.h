// Needs that nothing meets are gathered by the mistake behind them.

#pragma once

#include <memory>
#include <vector>

#include "compiler/checks/context.h"
#include "compiler/diagnostics/diagnostics.h"

namespace pwc::checks {

struct Unmet {
  const dependencies::Demand* demand = nullptr;

  // The example is the first time that the need is not met, and `days` has the dates of all such
  // runs.
  plan::Moment example;
  std::shared_ptr<const time::DaySet> days;

  // This user of the need comes first in the sources.
  dependencies::Use user;
};

// Needs at one place are one mistake, unless that place is shared and serves other files well. So
// are needs for one product, wherever they are, since it may be the producer that is wrong. They
// are kept in the order of the sources.
using Mistake = std::vector<Unmet>;

enum class Consumers { Batches, Coordinators };

// External and awaited products are left out, as are those that may be among the missing ones.
std::vector<Mistake> find_unmet_needs(const Context& context, Consumers consumers,
                                      const MissingNames& missing);

// The name is the one that is missed at `example`.
std::string example_name(const Context& context, const Unmet& unmet);

// The notes point at the places where the mistake shows, other than its first.
void note_other_consumers(const Context& context, const Mistake& mistake,
                          diagnostics::Diagnostic& finding);

}  // namespace pwc::checks
