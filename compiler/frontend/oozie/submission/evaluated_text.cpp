#include "compiler/frontend/oozie/submission/evaluated_text.h"

#include <utility>

#include <fmt/core.h>

namespace pwc::frontend::oozie {

source::Location EvaluatedText::origin() const {
  for (const Source& source : sources) {
    if (source.location.has_place() && source.value == word()) {
      return source.location;
    }
  }
  return location;
}

diagnostics::Diagnostic& EvaluatedText::report(diagnostics::Diagnostics& out,
                                               const diagnostics::Rule& rule,
                                               std::string message) const {
  diagnostics::Diagnostic& found = out.report(rule, origin(), std::move(message));
  if (found.location != location) {
    return found.note(location, "it is used here");
  }

  for (const Source& source : sources) {
    if (source.location.has_place()) {
      found.note(source.location, fmt::format("`{}` is set here", source.name));
    } else {
      found.note(fmt::format("`{}` is `{}`, from -D or pwc.toml", source.name, source.value));
    }
  }
  return found;
}

}  // namespace pwc::frontend::oozie
