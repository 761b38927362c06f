#include "compiler/frontend/oozie/submission/missing_dollar.h"

#include <algorithm>

#include <fmt/core.h>

#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/submission/application_reader.h"

namespace pwc::frontend::oozie {
namespace {

// More findings would say nothing new.
constexpr int max_findings_a_text = 20;

// A sigil is `${`, a dollar that is put in later, or the mark of another template language.
bool has_sigil(std::string_view before) {
  return before.ends_with("\"$\"}") || before.ends_with("'$'}") ||
         (!before.empty() && std::string_view("${#%@\\").find(before.back()) != before.npos);
}

bool is_in_expression(std::string_view before) {
  return before.substr(before.rfind('}') + 1).find("${") != before.npos;
}

bool is_oozie_call(std::string_view inside) {
  return inside.ends_with(')') &&
         (inside.starts_with("coord:") || inside.starts_with("wf:") || inside.starts_with("fs:"));
}

bool can_be_called(std::string_view inside, std::optional<el::Phase> phase) {
  return phase && is_oozie_call(inside) &&
         el::find_signature(inside.substr(0, inside.find('(')), *phase) != nullptr;
}

}  // namespace

void check_missing_dollar(const xml::Text& text, const Configuration& configuration,
                          const Context& context, std::optional<el::Phase> phase) {
  const std::string_view value = text.value;
  std::size_t next = 0;
  int findings = 0;

  for (std::size_t open = value.find('{'); open != value.npos && findings < max_findings_a_text;
       open = value.find('{', next)) {
    next = value.find_first_of("{}", open + 1);
    if (next == value.npos || value[next] == '{' || has_sigil(value.substr(0, open))) {
      continue;
    }

    // The `$` may have slipped behind the brace.
    const std::string_view written = value.substr(open + 1, next - open - 1);
    const std::string_view inside = written.substr(written.starts_with('$') ? 1 : 0);
    const bool is_meant =
        configuration.settings().contains(inside) || is_time_field(inside) || is_oozie_call(inside);

    if (is_meant && !is_in_expression(value.substr(0, open))) {
      ++findings;
      const el::Range range{static_cast<std::uint32_t>(open), static_cast<std::uint32_t>(next + 1)};
      context.diagnostics
          .report(diagnostics::rules::missing_dollar, locate_in(text, range, context.files),
                  fmt::format("`{{{}}}` lacks its `$`, so it stays as text", written))
          .help(fmt::format("write `${{{}}}`", inside))
          .fix(fmt::format("{{{}}}", written), fmt::format("${{{}}}", inside),
               can_be_called(inside, phase) ? diagnostics::Safety::Safe
                                            : diagnostics::Safety::Unsafe);
    }
  }
}

void check_unclosed_placeholder(const xml::Text& text, const Configuration& configuration,
                                const Context& context) {
  const std::string_view value = text.value;
  int findings = 0;

  for (std::size_t open = value.find("${"); open != value.npos && findings < max_findings_a_text;
       open = value.find("${", open + 2)) {
    const std::size_t end = std::min(value.find_first_of("}/)]$ ", open + 2), value.size());
    const std::string_view name = value.substr(open + 2, end - open - 2);

    // A shell has `${name/old/new}`.
    const std::size_t brace = value.find_first_of("{}", end);
    if ((brace == value.npos || value[brace] == '{') && configuration.settings().contains(name)) {
      ++findings;
      const el::Range range{static_cast<std::uint32_t>(open), static_cast<std::uint32_t>(end)};

      // Another bracket may have been typed for the brace.
      const bool has_bracket = value.find_first_of(")]", end) == end;
      const el::Range mistyped{range.begin, range.end + (has_bracket ? 1 : 0)};
      context.diagnostics
          .report(diagnostics::rules::unfilled_property, locate_in(text, range, context.files),
                  fmt::format("`${{{}` is never closed, so it stays as text", name))
          .help(fmt::format("write `${{{}}}`", name))
          .fix({locate_in(text, mistyped, context.files),
                std::string(value.substr(open, mistyped.end - open)),
                fmt::format("${{{}}}", name)});
    }
  }
}

}  // namespace pwc::frontend::oozie
