#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "compiler/cli/baseline.h"
#include "compiler/cli/commands.h"
#include "compiler/cli/fixer.h"
#include "compiler/cli/output.h"
#include "compiler/cli/report.h"
#include "compiler/cli/timings.h"
#include "compiler/diagnostics/print/print.h"
#include "compiler/driver/accepted.h"
#include "compiler/driver/compile.h"
#include "compiler/project/rules.h"
#include "compiler/source/git_index.h"

namespace pwc::cli {
namespace {

// A clean check must not pass for one that measured times have borne out.
void report_untimed(const plan::Plan& plan, const dependencies::Timings& timings) {
  std::set<std::string_view> names;
  for (const plan::Job& job : plan.jobs) {
    names.insert(plan.expressions.strings[job.name]);
  }
  const auto untimed =
      std::ranges::count_if(names, [&](std::string_view name) { return !timings.contains(name); });

  if (untimed == std::ssize(names)) {
    write_message("pwc: the store has no timings of these jobs, so only their due times count\n");
  } else if (untimed > 0) {
    write_message(fmt::format(
        "pwc: the store has no timings of {} of the {} jobs, which count as taking no time\n",
        untimed, names.size()));
  }
}

// A check is a compilation without the findings that the project has accepted.
struct Check {
  driver::Compilation compilation;
  driver::Hidden hidden;
};

Check run_check(const project::Request& request, const driver::Options& compiler,
                const Options& options) {
  Check done{driver::compile(request, driver::Checks::Run, compiler)};
  const source::FileSystem& file_system = *request.file_system;

  if (options.no_baseline || !options.new_baseline.empty()) {
    done.hidden = driver::hide_accepted(done.compilation, {}, file_system);
  } else if (!options.baseline.empty()) {
    done.hidden = driver::hide_accepted(
        done.compilation, project::normal_path(options.baseline, file_system), file_system);
  } else {
    done.hidden = driver::hide_accepted(done.compilation);
  }
  return done;
}

void print_findings(const Check& done, const Options& options) {
  const driver::Compilation& compilation = done.compilation;

  if (options.format == "json") {
    write_data(diagnostics::to_json(compilation.findings, compilation.files));
  } else if (options.format == "sarif") {
    write_data(diagnostics::to_sarif(compilation.findings, compilation.files));
  } else if (options.format == "github") {
    write_data(diagnostics::to_github(compilation.findings, compilation.files));
  } else if (!compilation.findings.empty()) {
    report_findings(compilation, options.is_verbose);
  } else if (options.new_baseline.empty()) {
    write_message(fmt::format("no {}findings in {}\n", done.hidden.known > 0 ? "new " : "",
                              counted_jobs(compilation.program->plan())));
  }

  if (done.hidden.submitted > 0) {
    write_message("what depends on the values of `given_at_submission` is not checked\n");
  }
}

Exit status_of(const driver::Compilation& compilation, const Options& options) {
  if (std::ranges::count(compilation.findings, &diagnostics::rules::bad_baseline,
                         &diagnostics::Diagnostic::rule) > 0) {
    return Exit::CouldNotRun;
  }

  const bool is_denied =
      options.deny_warnings && compilation.count(diagnostics::Severity::Warning) > 0;
  return compilation.has_errors() || is_denied ? Exit::BadInput : Exit::Fine;
}

}  // namespace

Exit check(const Options& options) {
  driver::Options compiler = options.compiler;
  if (!options.timings.empty()) {
    compiler.timings = read_timings(options.timings);
  }

  project::Request request = options.sources;
  request.is_only_checked = true;
  if (options.is_staged) {
    request.file_system = source::git_index(request.paths);
  }

  Check done = run_check(request, compiler, options);
  Fixer fixer(request.file_system, options.is_staged);
  while (options.fixes && fixer.apply(done.compilation)) {
    request.file_system = fixer.fixed_files();
    done = run_check(request, compiler, options);
  }
  fixer.save();

  if (!options.timings.empty() && !done.compilation.has_errors()) {
    report_untimed(done.compilation.program->plan(), compiler.timings);
  }
  if (!options.new_baseline.empty()) {
    write_baseline(options.new_baseline, request, done.compilation);
  }

  print_findings(done, options);
  report_known(done.hidden, request, done.compilation.project.settings, options.baseline);

  // The commit still has the mistakes.
  if (options.is_staged && fixer.has_fixed()) {
    write_message("the fixes are not staged: look them over, and `git add` them\n");
    return Exit::BadInput;
  }
  return status_of(done.compilation, options);
}

}  // namespace pwc::cli
