// These functions read the files that a PBC file names.

#pragma once

#include <string>

#include "compiler/frontend/pbc/dsl/job.h"
#include "compiler/frontend/pbc/syntax/code.h"

namespace pwc::frontend::pbc {

// The code is the whole of the file.
Code code_of(const std::string& text, source::FileId file);

// The path is from the project's root. Loading fails if it names no usable file of the project.
source::FileId load_named_file(Machine& machine, const std::string& path);

// The check fails on a file that cannot be read or is not UTF-8.
void expect_usable(Machine& machine, source::FileId file);

// The file runs with `job` as `self`.
Value run_file_in(Machine& machine, Job& job, source::FileId file,
                  std::shared_ptr<const Nesting> nesting);

}  // namespace pwc::frontend::pbc
