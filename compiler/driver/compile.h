#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <set>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "compiler/dependencies/timings.h"
#include "compiler/diagnostics/diagnostics.h"
#include "compiler/frontend/cancellation.h"
#include "compiler/frontend/unit_cache.h"
#include "compiler/ir/program.h"
#include "compiler/project/project.h"
#include "compiler/source/files.h"

namespace pwc::driver {

// The caller chooses whether to run the graph checks and keep the lints.
enum class Checks { Skip, Run };

using frontend::UnitCache;

struct Options {
  // With 0 there is a thread for each core that the process may use. No result depends on it.
  std::size_t threads = 0;

  // After a request to stop, the compilation soon ends by throwing `Cancelled`.
  std::stop_token stop;

  // On request, the program keeps Oozie's sources, with their scripts and libraries.
  bool keeps_oozie_sources = false;

  // On request, the program keeps the symbols that an editor asks about.
  bool keeps_symbols = false;

  // On request, each Oozie job leaves a survey, also if it does not compile.
  bool keeps_survey = false;

  // Whoever compiles one project again and again keeps a cache for it. No result depends on it.
  std::shared_ptr<UnitCache> cache;

  // Deadlines are checked against these measured times, where a job has any.
  dependencies::Timings timings;
};

using frontend::Cancelled;

struct Compilation {
  source::Files files;
  project::Project project;

  // The program is never null.
  std::unique_ptr<ir::Program> program;

  std::vector<std::shared_ptr<const ir::Survey>> surveys;

  // The findings are kept here as the passes report them.
  diagnostics::Diagnostics reported;

  // The secrets that the sources spell out are kept by variable, and by where they are written.
  std::map<std::string, std::string> secret_variables;
  std::set<std::pair<source::Location, std::string>> secret_places;

  // The checks cannot run if the settings are wrong or the project is past a limit.
  bool can_be_checked = false;

  // The user sees the findings in this form: in order, and at the levels that the project sets.
  std::vector<diagnostics::Diagnostic> findings;

  std::size_t count(diagnostics::Severity severity) const;

  bool has_errors() const { return count(diagnostics::Severity::Error) > 0; }
};

// A compilation runs the passes in turn.
Compilation compile(const project::Request& request, Checks checks, const Options& options = {});

// A caller with work to do beside the checks can run the two halves of `compile` apart. `conclude`
// only reads the program, and it fills in the findings.
Compilation translate(const project::Request& request, const Options& options = {});
void conclude(Compilation& compilation, Checks checks, const Options& options = {});

// A back end's findings come after `conclude`, and are treated like the others.
void add_findings(Compilation& compilation, const diagnostics::Diagnostics& found);

}  // namespace pwc::driver
