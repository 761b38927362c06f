#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <set>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/frontend/cancellation.h"
#include "compiler/ir/program.h"
#include "compiler/project/project.h"
#include "compiler/source/files.h"

namespace pwc::driver {

// Whether to run the graph checks and keep the lints.
enum class Checks { Skip, Run };

struct Options {
  // With 0 there is a thread for each core that the process may use. No result depends on it.
  std::size_t threads = 0;

  // After a request to stop, the compilation soon ends by throwing `Cancelled`.
  std::stop_token stop;

  // This makes the program keep Oozie's sources, with their scripts and libraries.
  bool keeps_oozie_sources = false;
};

using frontend::Cancelled;

struct Compilation {
  source::Files files;
  project::Project project;

  // Never null.
  std::unique_ptr<ir::Program> program;

  // As the passes report them.
  diagnostics::Diagnostics reported;

  // The secrets that the sources spell out: by variable, and by the place where they are written.
  std::map<std::string, std::string> secret_variables;
  std::set<std::pair<source::Span, std::string>> secret_places;

  // False if the settings are wrong or the project is past a limit.
  bool can_be_checked = false;

  // As the user sees them: in order, and at the levels that the project sets.
  std::vector<diagnostics::Diagnostic> findings;

  std::size_t count(diagnostics::Severity severity) const;

  bool has_errors() const { return count(diagnostics::Severity::Error) > 0; }
};

// This runs the compiler's passes in turn.
Compilation compile(const project::Request& request, Checks checks, const Options& options = {});

// The two halves of `compile`, for a caller with work to do beside the checks. `conclude` only
// reads the program, and it fills in the findings.
Compilation translate(const project::Request& request, const Options& options = {});
void conclude(Compilation& compilation, Checks checks);

// `conclude` ends with this. It is for a caller that adds findings after that.
void hide_secrets_in_findings(Compilation& compilation);

}  // namespace pwc::driver
