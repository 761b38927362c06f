#include <fmt/core.h>

#include "compiler/backend/plan/plan_writer.h"
#include "compiler/cli/commands.h"
#include "compiler/cli/compile.h"
#include "compiler/cli/output.h"
#include "compiler/cli/report.h"

namespace pwc::cli {
namespace {

namespace fs = std::filesystem;

// `pipelines/` gives `pipelines.plan`, in the current folder.
fs::path default_output(const fs::path& first_path) {
  const fs::path path = project::normal_path(first_path);
  fs::path name = fs::is_directory(path) ? path.filename() : path.stem();
  return name += ".plan";
}

}  // namespace

Exit build(const Options& options) {
  const fs::path output =
      options.output.empty() ? default_output(options.sources.paths.front()) : options.output;
  if (project::is_source(output) || output.extension() == ".toml") {
    throw Failure(
        fmt::format("`{}` is named like a source, so no plan is written there", output.string()));
  }

  const Compilation compilation =
      compile(options.sources, options.no_check ? Checks::Skip : Checks::Run);
  report_findings(compilation);
  if (compilation.has_errors()) {
    return Exit::BadInput;
  }

  const plan::Plan& plan = compilation.program->plan();
  backend::write_plan(plan, output);

  write_message(fmt::format("wrote {}: {}, {} to {}, time zone {}\n", output.string(),
                            counted_jobs(plan), plan::format_date(plan.dates.first),
                            plan::format_date(plan.dates.last), plan.zone.name()));
  return Exit::Fine;
}

}  // namespace pwc::cli
