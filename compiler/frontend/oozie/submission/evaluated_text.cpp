#include "compiler/frontend/oozie/submission/evaluated_text.h"

#include <utility>

#include <fmt/core.h>

namespace pwc::frontend::oozie {

source::Span EvaluatedText::origin() const {
  for (const Source& source : sources) {
    if (source.span.has_place() && source.value == word()) {
      return source.span;
    }
  }
  return span;
}

diagnostics::Diagnostic& EvaluatedText::report(diagnostics::Diagnostics& out,
                                               const diagnostics::Rule& rule,
                                               std::string message) const {
  diagnostics::Diagnostic& found = out.report(rule, origin(), std::move(message));
  if (found.span != span) {
    return found.note(span, "it is used here");
  }

  for (const Source& source : sources) {
    if (source.span.has_place()) {
      found.note(source.span, fmt::format("`{}` is set here", source.name));
    } else {
      found.note(fmt::format("`{}` is `{}`, from -D or pwc.toml", source.name, source.value));
    }
  }
  return found;
}

}  // namespace pwc::frontend::oozie
