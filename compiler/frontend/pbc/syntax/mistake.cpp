#include "compiler/frontend/pbc/syntax/mistake.h"

#include <utility>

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

diagnostics::Diagnostic limit_error(const Code& code, Place place, std::string message,
                                    std::string help) {
  diagnostics::Diagnostic error = syntax_error(code, place, std::move(message), std::move(help));
  error.rule = &diagnostics::rules::limit;
  return error;
}

}  // namespace pwc::frontend::pbc::syntax
