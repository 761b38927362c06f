#include "compiler/backend/common/context.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "compiler/ir/rules.h"

namespace pwc::backend {

diagnostics::Diagnostic& Context::cannot_express(source::Location place,
                                                 std::string_view what) const {
  return diagnostics.report(diagnostics::rules::unsupported_by_target, place,
                            fmt::format("{} cannot express {}", target, what));
}

std::string Context::source_line(plan::JobId job) const {
  const plan::Plan& plan = program.plan();
  return fmt::format("{}:{}", on_one_line(plan.expressions.strings[plan.jobs[job].file]),
                     plan.jobs[job].line);
}

std::string on_one_line(std::string_view text) {
  std::string line;
  for (const char byte : text) {
    if (absl::ascii_iscntrl(static_cast<unsigned char>(byte))) {
      line += fmt::format("\\x{:02x}", static_cast<int>(byte));
    } else {
      line += byte;
    }
  }
  return line;
}

}  // namespace pwc::backend
