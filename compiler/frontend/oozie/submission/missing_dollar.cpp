#include "compiler/frontend/oozie/submission/missing_dollar.h"

#include <fmt/core.h>

#include "compiler/diagnostics/rules/oozie.h"
#include "compiler/frontend/oozie/submission/reader.h"

namespace pwc::frontend::oozie {
namespace {

// `${`, a dollar that is put in later, or the mark of another template language.
bool has_sigil(std::string_view before) {
  return before.ends_with("\"$\"}") || before.ends_with("'$'}") ||
         (!before.empty() && std::string_view("${#%@\\").find(before.back()) != before.npos);
}

bool is_in_expression(std::string_view before) {
  const std::size_t open = before.rfind("${");
  return open != before.npos && before.find('}', open) == before.npos;
}

bool is_oozie_call(std::string_view inside) {
  return inside.ends_with(')') &&
         (inside.starts_with("coord:") || inside.starts_with("wf:") || inside.starts_with("fs:"));
}

}  // namespace

void check_missing_dollar(const xml::Text& text, const Configuration& configuration,
                          const Context& context) {
  const std::string_view value = text.value;
  std::size_t next = 0;

  for (std::size_t open = value.find('{'); open != value.npos; open = value.find('{', next)) {
    next = value.find_first_of("{}", open + 1);
    if (next == value.npos || value[next] == '{' || has_sigil(value.substr(0, open))) {
      continue;
    }

    const std::string_view inside = value.substr(open + 1, next - open - 1);
    const bool is_meant =
        configuration.settings().contains(inside) || is_time_field(inside) || is_oozie_call(inside);

    if (is_meant && !is_in_expression(value.substr(0, open))) {
      const el::Range range{static_cast<std::uint32_t>(open), static_cast<std::uint32_t>(next + 1)};
      context.diagnostics
          .report(diagnostics::rules::missing_dollar, locate_in(text, range, context.files),
                  fmt::format("`{{{}}}` lacks its `$`, so it stays as text", inside))
          .help(fmt::format("write `${{{}}}`", inside));
    }
  }
}

}  // namespace pwc::frontend::oozie
