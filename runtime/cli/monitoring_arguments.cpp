// These are the arguments of the commands that serve monitoring.

#include "runtime/cli/parser.h"

namespace pwc::run_cli {

void add_monitoring_commands(Parser& parser) {
  parser.add_command("metrics", metrics, "Print the store's figures for Prometheus",
                     "pwc-run metrics > pwc.prom.new && mv pwc.prom.new pwc.prom");
}

}  // namespace pwc::run_cli
