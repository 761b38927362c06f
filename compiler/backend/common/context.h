// A back end is a function from the IR to files. It reads no clock, and writes nothing itself.

#pragma once

#include <string>
#include <string_view>

#include "compiler/backend/common/generated_file.h"
#include "compiler/diagnostics/diagnostics.h"
#include "compiler/ir/program.h"
#include "compiler/lower/jobs.h"
#include "compiler/project/settings.h"

namespace pwc::backend {

struct Context {
  // Messages call the target by this name, such as "Oozie".
  std::string_view target;

  // The deployment's name can be any text.
  std::string name;

  // The program has no errors. A back end may build expressions in it, but adds no jobs.
  ir::Program& program;
  const lower::Jobs& jobs;

  const project::Settings& settings;
  diagnostics::Diagnostics& diagnostics;

  // This gives the bytes of a plan file, for a target that runs the plan itself.
  std::string (*encode_plan)(const plan::Plan&) = nullptr;

  // Reports the error "TARGET cannot express WHAT", after which no file is written.
  diagnostics::Diagnostic& cannot_express(source::Location place, std::string_view what) const;

  // The place looks like "daily/report.pbc:12", from the project's root. It has no control
  // characters, so it can end a line of comment.
  std::string source_line(plan::JobId job) const;
};

using BackEnd = GeneratedFiles (*)(const Context&);

// A control character shows as `\x0a`, so that the text fits on one line of a comment.
std::string on_one_line(std::string_view text);

}  // namespace pwc::backend
