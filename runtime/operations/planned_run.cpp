#include "runtime/operations/planned_run.h"

#include "runtime/operations/similar_names.h"

namespace pwc::operations {

std::optional<plan::Run> find_planned_run(store::Store& store, scheduler::PlanCatalog& catalog,
                                          const RunName& name) {
  const time::Day first = name.dates.first != store::all_dates.first
                              ? name.dates.first
                              : date_in(name.id).value_or(store.last_date().value_or(0));

  for (time::Day date = first; date <= first + 2 && name.dates.contains(date); ++date) {
    for (const plan::Run& run : catalog.runs_on(date)) {
      if (catalog.id(run) == name.id) {
        return run;
      }
    }
  }
  return std::nullopt;
}

}  // namespace pwc::operations
