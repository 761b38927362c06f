// These are the ways in which an evaluation ends early. witness.h has two more, for spans.

#pragma once

#include <string>
#include <vector>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/frontend/pbc/partial/witness.h"
#include "compiler/frontend/pbc/ruby/value.h"

namespace pwc::frontend::pbc {

// A Ruby exception becomes `finding` unless a `rescue` takes it.
struct RubyError {
  Value exception;
  diagnostics::Diagnostic finding;
};

// No `rescue` takes this mistake, since going on could give a wrong job.
struct Fatal {
  diagnostics::Diagnostic finding;

  // There is no finding if code has only met what an earlier mistake left unknown.
  bool is_follow_on() const { return finding.rule == nullptr; }
};

}  // namespace pwc::frontend::pbc
