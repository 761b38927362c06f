// An ERB template is translated into Ruby that writes its output.

#pragma once

#include <string_view>
#include <variant>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/frontend/pbc/syntax/code.h"

namespace pwc::frontend::pbc {

// The code calls `__erb_text(begin, end)` to write those bytes of the template, and
// `__erb_value((expression), begin, end)` for the `<%= expression %>` at those bytes.
std::variant<Code, diagnostics::Diagnostic> translate_erb(std::string_view text,
                                                          source::FileId file);

}  // namespace pwc::frontend::pbc
