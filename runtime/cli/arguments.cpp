#include "runtime/cli/arguments.h"

#include "runtime/cli/parser.h"

namespace pwc::run_cli {

int dispatch(int argc, char** argv) {
  Parser parser;
  add_running_commands(parser);
  add_forecast_commands(parser);
  add_report_commands(parser);
  add_monitoring_commands(parser);
  add_control_commands(parser);
  add_repair_commands(parser);

  return parser.parse_and_run(argc, argv);
}

}  // namespace pwc::run_cli
