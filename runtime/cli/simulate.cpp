#include "runtime/operations/simulate.h"

#include <algorithm>

#include <fmt/core.h>

#include "runtime/cli/commands.h"
#include "runtime/cli/json_rows.h"
#include "runtime/cli/output.h"
#include "runtime/cli/wording.h"

namespace pwc::run_cli {
namespace {

std::string simulated_note(const operations::SimulatedRun& run) {
  return run.need ? describe(*run.need) : run.note;
}

void print_simulated_row(const operations::SimulatedRun& run) {
  print_row(Json::object_t{{"id", run.id},
                           {"state", store::name_of(run.state)},
                           {"job", run.job},
                           {"date", time::format_date(run.date)},
                           {"started", json_time(run.started)},
                           {"finished", json_time(run.finished)},
                           {"note", json_text(simulated_note(run))}});
}

void print_simulated_list(const std::vector<operations::SimulatedRun>& runs) {
  std::size_t id_width = 0;
  for (const operations::SimulatedRun& run : runs) {
    id_width = std::max(id_width, run.id.size());
  }

  for (const operations::SimulatedRun& run : runs) {
    print_data(table_line(fmt::format("{:<{}}  {:<9}  {}", run.id, id_width,
                                      store::name_of(run.state), simulated_note(run))));
  }
}

}  // namespace

Exit simulate(const Options& options) {
  const auto [runs, tally] = operations::simulate(options.selection(), options.settings.slots);

  if (options.format == "jsonl") {
    std::ranges::for_each(runs, print_simulated_row);
  } else {
    print_simulated_list(runs);
  }

  const std::int64_t stalled = tally.total() - tally[store::State::Succeeded];
  print_message(stalled == 0 ? fmt::format("every run would start; {}", format_tally(tally))
                             : fmt::format("{} would never start; {}", counted(stalled, "run"),
                                           format_tally(tally)));
  return stalled == 0 ? Exit::Fine : Exit::NotSucceeded;
}

}  // namespace pwc::run_cli
