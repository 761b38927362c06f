// These are the arguments of the commands that serve monitoring.

#include "runtime/cli/parser.h"

namespace pwc::run_cli {
namespace {

void add_alerts(Parser& parser) {
  Options& options = parser.options;
  CLI::App& app =
      parser.add_command("alerts", alerts, "List the latest alerts, and all that are undelivered",
                         "pwc-run alerts --test pipelines.plan");

  CLI::Option* test = app.add_flag("--test", options.sends_trial,
                                   "Send a trial alert through each channel, and list none");
  add_option(app, "PLAN", "", "Try this plan's channels (default: those of the store's projects)",
             [&](const std::string& word) { options.plan = word; })
      ->needs(test);
  parser.add_format(app);
}

}  // namespace

void add_monitoring_commands(Parser& parser) {
  add_alerts(parser);
  parser.add_command("metrics", metrics, "Print the store's figures for Prometheus",
                     "pwc-run metrics > pwc.prom.new && mv pwc.prom.new pwc.prom");
}

}  // namespace pwc::run_cli
