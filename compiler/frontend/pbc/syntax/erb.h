// An ERB template is translated into Ruby that writes its output.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/frontend/pbc/syntax/code.h"

namespace pwc::frontend::pbc {

struct ErbStyle {
  // These are Ruby's trim modes `-`, `>` and `<>`.
  enum class Trim : std::uint8_t { None, AtDashes, AfterTags, WholeLines };

  Trim trim = Trim::None;

  // With the trim mode `%`, a line that starts with that sign is code.
  bool has_code_lines = false;

  // The caller can choose a trim mode, as that of `import_erb_config` cannot.
  bool could_trim = false;

  // This code stands before each of the two calls below.
  std::string writer;
};

// The code calls `__erb_text(begin, end)` to write those bytes of the template, and
// `__erb_value((expression), begin, end)` for the `<%= expression %>` at those bytes.
std::variant<Code, diagnostics::Diagnostic> translate_erb(std::string_view text,
                                                          source::FileId file,
                                                          const ErbStyle& style = {});

}  // namespace pwc::frontend::pbc
