// These functions serve the words that run another file of the project.

#pragma once

#include <string>

#include "compiler/frontend/pbc/ruby/machine.h"
#include "compiler/frontend/pbc/syntax/code.h"

namespace pwc::frontend::pbc {

// The code is the whole of the file.
Code code_of(const std::string& text, source::FileId file);

// The check fails on a file that cannot be read or is not UTF-8.
void expect_usable(Machine& machine, source::FileId file);

// Ruby allows any bytes in the comments of code, but not in a template.
void expect_usable_as_code(Machine& machine, source::FileId file);

// A file is parsed once a project. This fails on one that does not parse.
const ast::Tree& tree_of(Machine& machine, source::FileId file);

// The result is the `self` of Ruby's top level, at which `load` runs a file.
Instance& main_object(Machine& machine);

}  // namespace pwc::frontend::pbc
