#pragma once

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/ir/program.h"
#include "compiler/project/inputs.h"
#include "compiler/project/settings.h"
#include "compiler/source/files.h"

namespace pwc::secrets {
class Ledger;
}

namespace pwc::frontend {

// What a front end reads, and where it puts its jobs and findings.
struct Context {
  const project::Settings& settings;
  const project::Inputs& inputs;
  source::Files& files;
  ir::Program& program;
  diagnostics::Diagnostics& diagnostics;
  secrets::Ledger& secrets;

  const source::FileSystem& file_system() const { return *files.file_system(); }
};

}  // namespace pwc::frontend
