#pragma once

#include <cstdint>
#include <stop_token>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/ir/program.h"
#include "compiler/project/inputs.h"
#include "compiler/project/settings.h"
#include "compiler/source/files.h"

namespace pwc::ir {
struct Survey;
}

namespace pwc::secrets {
class Collector;
struct Learnt;
}  // namespace pwc::secrets

namespace pwc::frontend {

class UnitCache;

// All the units of a project are compiled in one environment, which none of them changes.
struct Environment {
  const project::Settings& settings;
  const project::Inputs& inputs;
  const source::Files& files;
  const secrets::Learnt& learnt;

  // Only the Oozie back end needs the sources, which hold every script and library that a job
  // brings.
  bool keeps_oozie_sources = false;

  // Only an editor needs the symbols, and only `pwc survey` a survey.
  bool keeps_symbols = false;
  bool keeps_survey = false;

  // The cache may be null. The fingerprint stands for all of the environment but the files.
  UnitCache* cache = nullptr;
  std::uint64_t fingerprint = 0;
};

// The context of one unit says what it reads, and where it puts its jobs and findings.
struct Context {
  const Environment& environment;
  const project::Settings& settings = environment.settings;
  const project::Inputs& inputs = environment.inputs;

  source::Files& files;
  ir::Program& program;
  diagnostics::Diagnostics& diagnostics;
  secrets::Collector& secrets;

  // The budgets look at this, so that a long evaluation ends soon after it is cancelled.
  std::stop_token stop;

  // These are null unless the environment asks for them.
  ir::Symbols* symbols = nullptr;
  ir::Survey* survey = nullptr;

  const source::FileSystem& file_system() const { return *files.file_system(); }
};

}  // namespace pwc::frontend
