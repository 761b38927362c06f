// These are the arguments of the commands that serve monitoring.

#include "runtime/cli/parser.h"

namespace pwc::run_cli {

void add_monitoring_commands(Parser& /*parser*/) {}

}  // namespace pwc::run_cli
