#include "compiler/frontend/pbc/syntax/mistake.h"

#include <utility>

#include <fmt/core.h>

#include "compiler/diagnostics/rules.h"

namespace pwc::frontend::pbc::syntax {

diagnostics::Diagnostic syntax_error(const Code& code, Place place, std::string message,
                                     std::string help) {
  diagnostics::Diagnostic error{.rule = &diagnostics::rules::syntax,
                                .message = std::move(message),
                                .location = code.origin(place.begin, place.end)};
  if (!help.empty()) {
    error.help(std::move(help));
  }
  return error;
}

diagnostics::Diagnostic never_closed(const Code& code, Place opener, std::string_view closer) {
  return syntax_error(code, opener, fmt::format("this `{}` is never closed", text_at(code, opener)))
      .label(fmt::format("needs a matching `{}`", closer));
}

diagnostics::Diagnostic misfit(const Code& code, Place closer, Place opener,
                               std::string_view needed) {
  const std::string_view found = text_at(code, closer);
  if (needed.empty()) {
    return syntax_error(code, closer, fmt::format("this `{}` has nothing to close", found));
  }

  return syntax_error(code, closer, fmt::format("expected `{}`, but found `{}`", needed, found))
      .note(code.origin(opener.begin, opener.end),
            fmt::format("this `{}` is still open", text_at(code, opener)));
}

diagnostics::Diagnostic limit_error(const Code& code, Place place, std::string message,
                                    std::string help) {
  diagnostics::Diagnostic error = syntax_error(code, place, std::move(message), std::move(help));
  error.rule = &diagnostics::rules::limit;
  return error;
}

}  // namespace pwc::frontend::pbc::syntax
