#include "compiler/cli/commands.h"
#include "compiler/cli/named_workflows.h"
#include "compiler/cli/output.h"
#include "compiler/cli/selection.h"
#include "compiler/diagnostics/print/excerpt.h"
#include "compiler/inspect/run_formats.h"
#include "runtime/el/java_regex.h"

namespace pwc::cli {

Exit expand(const Options& options) {
  const time::DateRange dates = parse_dates_argument(options.dates);
  const el::JavaRegex filter(options.filter, el::JavaRegex::Syntax::Pcre);
  const std::optional<plan::Plan> plan = load_plan(options.sources, options.compiler, dates);
  if (!plan) {
    return Exit::BadInput;
  }
  require_compiled(*plan, dates);

  bool has_runs = false;
  for_each_run(*plan, dates, [&](const plan::Run& run) {
    const inspect::RunView view(*plan, run);
    if (!options.filter.empty() && !filter.is_found_in(view(view.job().id))) {
      return;
    }

    write_data(options.format == "jsonl" ? inspect::run_to_json(view)
                                         : diagnostics::printable(inspect::run_to_text(view)));
    has_runs = true;
  });

  if (!has_runs && dates.size() > 0) {
    write_message("no runs on " + options.dates +
                  (options.filter.empty() ? "\n" : " match the filter\n"));
    explain_lack_of_schedules(*plan);
  }
  return Exit::Fine;
}

}  // namespace pwc::cli
