#include "runtime/cli/commands.h"
#include "runtime/cli/output.h"
#include "runtime/report/prometheus.h"

namespace pwc::run_cli {

Exit metrics(const Options& options) {
  print_raw(report::prometheus_text(operations::metrics(options.context)));
  return Exit::Fine;
}

}  // namespace pwc::run_cli
