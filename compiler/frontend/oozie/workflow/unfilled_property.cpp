#include <algorithm>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/workflow/lints.h"

namespace pwc::frontend::oozie::workflow {
namespace {

// Hadoop and Hive fill in names with a `.` or a `:` later, and a shell those in capitals.
bool is_like_a_property(std::string_view name) {
  const auto is_part = [](char byte) { return absl::ascii_isalnum(byte) || byte == '_'; };
  return std::ranges::all_of(name, is_part) && std::ranges::any_of(name, absl::ascii_islower);
}

}  // namespace

// A query or a script may have variables of its own. So it takes a path, or a name that is nearly a
// property's.
void check_unfilled_property(const EvaluatedText& evaluated, ApplicationReader& reader) {
  for (const EvaluatedText::Source& source : evaluated.sources) {
    const Placeholder left = find_placeholder(source.value);
    if (!left.is_found() || !source.location.has_place() || !is_like_a_property(left.name) ||
        evaluated.word().find(fmt::format("${{{}}}", left.name)) == std::string::npos) {
      continue;
    }

    reader.budget().spend(cost::operation * reader.configuration.settings().size());
    const MissingVariable variable(std::string(left.name), source.location,
                                   MissingVariable::Effect::FailsBranch, reader.configuration);
    const bool is_path =
        source.value.find('/') != std::string::npos && source.value.find(' ') == std::string::npos;
    if (!is_path && variable.similar.empty()) {
      continue;
    }

    diagnostics::Diagnostic& found =
        reader.report(diagnostics::rules::unfilled_property,
                      reader.find_writer_of(fmt::format("${{{}}}", left.name), source.location),
                      fmt::format("`{}` has no value, so the workflow gets `${{{}}}` as text",
                                  left.name, left.name));
    found.note(evaluated.location, "it is used here");
    if (!variable.similar.empty()) {
      found.note(variable.similar_location, fmt::format("there is a `{}`", variable.similar));
    }
  }
}

}  // namespace pwc::frontend::oozie::workflow
