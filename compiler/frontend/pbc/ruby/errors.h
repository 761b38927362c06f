// The ways in which an evaluation ends early.

#pragma once

#include <string>
#include <vector>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/frontend/pbc/ruby/value.h"

namespace pwc::frontend::pbc {

// A Ruby exception. It becomes `finding` unless a `rescue` takes it.
struct RubyError {
  Value exception;
  diagnostics::Diagnostic finding;
};

// A mistake that no `rescue` takes, since going on could give a wrong job.
struct Fatal {
  diagnostics::Diagnostic finding;
};

// The file needs something that a span does not keep, such as a change to one of its elements. It
// is evaluated again, with every span unrolled.
struct SpansRefused {};

}  // namespace pwc::frontend::pbc
