#include <cstdlib>

#include "compiler/backend/plan/plan_writer.h"
#include "compiler/cli/commands.h"
#include "compiler/cli/named_workflows.h"
#include "compiler/cli/patriot.h"
#include "compiler/cli/report.h"
#include "compiler/cli/runtime_process.h"
#include "compiler/cli/scratch_folder.h"
#include "compiler/cli/selection.h"
#include "compiler/driver/compile.h"
#include "runtime/el/secrets.h"

namespace pwc::cli {

Exit execute(const Options& options) {
  const time::DateRange dates = parse_dates_argument(options.dates);
  read_config(options, "execute");

  const driver::Compilation compilation = driver::compile(
      options.sources,
      options.no_check || options.debug ? driver::Checks::Skip : driver::Checks::Run,
      options.compiler);

  report_findings(compilation, options.is_verbose);
  if (compilation.has_errors()) {
    return Exit::BadInput;
  }

  const plan::Plan plan = with_named_workflows(compilation, dates);
  require_compiled(plan, dates);
  explain_lack_of_schedules(plan);

  const ScratchFolder scratch;
  const std::string plan_file = scratch.file("execute.plan");
  backend::write_plan(plan, plan_file);

  // The sources are at hand, so their secrets serve where the host has none.
  for (const auto& [variable, value] : compilation.secret_variables) {
    if (!el::find_secret(variable)) {
      ::setenv(variable.c_str(), value.c_str(), /*replace=*/0);
    }
  }

  // As in Patriot, a trial runs no hooks, and does not wait for the runs that it leaves out.
  std::vector<std::string> arguments{"run",        plan_file,       options.dates, "--no-hooks",
                                     "--isolated", "--show-output", "--store"};
  arguments.push_back(options.store.empty() ? scratch.file("state.db") : options.store);
  arguments.push_back(part_option(options, compilation.project.settings));
  if (options.debug) {
    arguments.emplace_back("--dry-run");
  }

  arguments.insert(arguments.end(), options.run_arguments.begin(), options.run_arguments.end());
  return call_runtime(std::move(arguments));
}

}  // namespace pwc::cli
