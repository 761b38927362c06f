// A project of one job file, in a folder that lasts as long as it does.

#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <vector>

#include <unistd.h>

#include "compiler/backend/plan/plan_writer.h"
#include "compiler/frontend/pbc/pbc.h"
#include "compiler/link/linker.h"
#include "runtime/plan/codec/plan_file.h"

namespace pwc::frontend::pbc {

struct Compiled {
  struct Finding {
    const diagnostics::Rule* rule;
    std::string text;
  };

  plan::Plan plan;
  std::vector<Finding> findings;
};

class ScratchProject {
 public:
  ScratchProject() {
    settings.root =
        std::filesystem::temp_directory_path() / ("pwc-partial-" + std::to_string(getpid()));
    std::filesystem::create_directories(settings.root);
  }

  ~ScratchProject() { std::filesystem::remove_all(settings.root); }

  ScratchProject(const ScratchProject&) = delete;
  ScratchProject& operator=(const ScratchProject&) = delete;

  std::filesystem::path job_file() const { return settings.root / "jobs.pbc"; }

  // For every date, and read back from its bytes; or plainly, for one.
  Compiled compile(const std::string& source, std::optional<time::Day> day = std::nullopt) {
    const project::Inputs inputs{{{job_file()}}, {settings.root}};

    // A file system may flush a file that is overwritten, which is slow.
    std::filesystem::remove(job_file());
    std::ofstream(job_file()) << source;

    source::Files files;
    diagnostics::Diagnostics found;
    ir::Program program(plan::Plan{.zone = settings.zone, .dates = settings.dates});
    link::Linker linker(program, files, found);
    const UnitSink sink = [&](const ir::SharedUnit& unit) { linker.add(*unit); };

    const secrets::Learnt learnt;
    const Environment environment{settings, inputs, files, learnt};
    day ? compile_plainly(environment, *day, sink) : pbc::compile(environment, Workers(), sink);

    Compiled compiled{program.plan()};
    for (const diagnostics::Diagnostic& finding : found.sorted(files)) {
      compiled.findings.push_back(
          {finding.rule, finding.message + ", at " + std::string(files.text(finding.location))});
    }

    if (!day) {
      compiled.plan = plan::decode_plan(backend::encode_plan(program.plan()));
    }
    return compiled;
  }

  project::Settings settings;
};

}  // namespace pwc::frontend::pbc
