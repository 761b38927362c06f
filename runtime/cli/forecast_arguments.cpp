// These are the arguments of the commands that play the scheduler on a virtual clock.

#include "runtime/cli/parser.h"

namespace pwc::run_cli {

void add_forecast_commands(Parser& parser) {
  CLI::App& app = parser.add_command(
      "simulate", simulate, "Schedule some dates on a virtual clock; run and record nothing",
      "pwc-run simulate pipelines.plan 2027-01-01,2027-01-31");
  parser.add_plan(app);
  parser.add_dates(app)->required();
  parser.add_filter(app);
  parser.add_slots(app);
  parser.add_format(app);
}

}  // namespace pwc::run_cli
