// These are the arguments of the commands that play the scheduler on a virtual clock.

#include "runtime/cli/parser.h"

namespace pwc::run_cli {
namespace {

void add_simulate(Parser& parser) {
  CLI::App& app = parser.add_command(
      "simulate", simulate, "Schedule some dates on a virtual clock; run and record nothing",
      "pwc-run simulate pipelines.plan 2027-01-01,2027-01-31");
  parser.add_plan(app);
  parser.add_dates(app)->required();
  parser.add_filter(app);
  parser.add_slots(app);

  add_option(app, "--timings", "STORE",
             "Jobs take as long as they do in this store; say how long the dates take, and which "
             "deadlines are missed",
             [&options = parser.options](const std::string& word) {
               options.timings = store::parse_address(word);
             });
  parser.add_format(app);
}

void add_forecast(Parser& parser) {
  CLI::App& app =
      parser.add_command("forecast", forecast, "Say when runs will finish, and which will be late",
                         "pwc-run forecast --filter report");
  parser.add_dates(app)->description(
      "YYYY-MM-DD or FROM,TO (default: what is unfinished, or falls due in the next day)");
  parser.add_filter(app);

  add_option(app, "-j,--jobs", "N", "Runs at once (default: as the store's ticks and workers have)",
             [&options = parser.options](const std::string& word) {
               options.forecast_slots = number_of(word, 1);
             });
  add_option(app, "--now", "TIME", "Set the clock, in ISO 8601",
             [&options = parser.options](const std::string& word) { options.now = word; });
  parser.add_format(app);
}

}  // namespace

void add_forecast_commands(Parser& parser) {
  add_simulate(parser);
  add_forecast(parser);
}

}  // namespace pwc::run_cli
