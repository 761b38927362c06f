#include "runtime/operations/simulate.h"

#include <algorithm>

#include <fmt/core.h>

#include "runtime/cli/commands.h"
#include "runtime/cli/output.h"
#include "runtime/cli/table.h"
#include "runtime/report/simulation_wording.h"

namespace pwc::run_cli {
namespace {

void print_simulated_list(const std::vector<operations::SimulatedRun>& runs) {
  Table table;
  for (const operations::SimulatedRun& run : runs) {
    table.add(
        {run.id, fmt::format("{:<9}", store::name_of(run.state)), report::simulated_note(run)});
  }
  print_data(table.text());
}

}  // namespace

Exit simulate(const Options& options) {
  const operations::Simulated simulated =
      operations::simulate(options.selection(), options.settings.slots, options.timings);
  const auto& [runs, tally, times] = simulated;

  if (options.is_jsonl()) {
    for (const operations::SimulatedRun& run : runs) {
      print_row(report::simulated_row(run, times.has_value()));
    }
  } else {
    print_simulated_list(runs);
  }

  std::ranges::for_each(report::describe_simulation(simulated, options.settings.slots),
                        print_message);
  return tally.total() == tally[store::State::Succeeded] ? Exit::Fine : Exit::NotSucceeded;
}

}  // namespace pwc::run_cli
