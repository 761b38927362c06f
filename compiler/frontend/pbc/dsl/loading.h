// These functions read the files that a PBC file names.

#pragma once

#include <string>

#include "compiler/frontend/pbc/builtins/files/ruby_files.h"
#include "compiler/frontend/pbc/dsl/job.h"

namespace pwc::frontend::pbc {

// The path is from the project's root. Loading fails if it names no usable file of the project.
source::FileId load_named_file(Machine& machine, const std::string& path);

// The file runs with `job` as `self`.
Value run_file_in(Machine& machine, Job& job, source::FileId file,
                  std::shared_ptr<const Nesting> nesting);

}  // namespace pwc::frontend::pbc
