#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/ir/program.h"
#include "compiler/project/project.h"
#include "compiler/source/files.h"

namespace pwc::ir {
struct OozieSources;
}

namespace pwc::driver {

// Whether to run the graph checks and keep the lints.
enum class Checks { Skip, Run };

struct Compilation {
  source::Files files;
  project::Project project;

  // Never null.
  std::unique_ptr<ir::Program> program;

  // As the user sees them: in order, and at the levels that the project sets.
  std::vector<diagnostics::Diagnostic> findings;

  std::size_t count(diagnostics::Severity severity) const;

  bool has_errors() const { return count(diagnostics::Severity::Error) > 0; }
};

// Runs the compiler's passes in turn. Oozie's sources are copied to `copies`, if that is given.
Compilation compile(const project::Request& request, Checks checks,
                    ir::OozieSources* copies = nullptr);

}  // namespace pwc::driver
