#include <algorithm>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/workflow/lints.h"
#include "runtime/support/text.h"

namespace pwc::frontend::oozie::workflow {
namespace {

// Hadoop and Hive fill in names with a `.` or a `:` later, and a shell those in capitals.
bool is_like_a_property(std::string_view name) {
  const auto is_part = [](char byte) { return absl::ascii_isalnum(byte) || byte == '_'; };
  return std::ranges::all_of(name, is_part) && std::ranges::any_of(name, absl::ascii_islower);
}

// A shell has `${name:-word}` and the like, so it takes one of Oozie's functions.
const el::Signature* function_called_by(std::string_view placeholder) {
  const std::size_t open = placeholder.find('(');
  const std::span<const el::Signature> all = el::all_signatures();
  const auto found = std::ranges::find(all, support::trimmed(placeholder.substr(2, open - 2)),
                                       &el::Signature::name);
  return open != placeholder.npos && found != all.end() ? &*found : nullptr;
}

void report_call(const std::string& call, const el::Signature& function,
                 const EvaluatedText::Source& source, const EvaluatedText& evaluated,
                 ApplicationReader& reader) {
  diagnostics::Diagnostic& found = reader.report(
      diagnostics::rules::unfilled_property, reader.find_writer_of(call, source.location),
      fmt::format("Oozie evaluates no call in a property, so the workflow gets `{}` as text",
                  call));
  found.note(evaluated.location, "it is used here");

  if (el::find_signature(function.name, el::Phase::Workflow) == nullptr) {
    found.help(fmt::format("set `{}` in the `<configuration>` of the coordinator's action instead",
                           source.name));
    return;
  }

  found.help(fmt::format("write the value in the workflow, in place of `${{{}}}`", source.name));
  const std::string_view written = reader.loader().context.files.text(source.location);
  if (written.find_first_of("<&\"\\") == written.npos && written.find(call) != written.npos) {
    found.fix({evaluated.location, fmt::format("${{{}}}", source.name), std::string(written)});
  }
}

}  // namespace

void check_call_in_property(const EvaluatedText& evaluated, ApplicationReader& reader) {
  for (const EvaluatedText::Source& source : evaluated.sources) {
    const std::string& value = source.value;
    std::size_t end = 0;

    for (std::size_t begin = 0; (begin = value.find("${", end)) != value.npos;) {
      end = value.find('}', begin);
      const std::string call = value.substr(begin, end == value.npos ? 2 : end + 1 - begin);
      const el::Signature* function = function_called_by(call);

      if (function != nullptr && source.location.has_place() &&
          evaluated.word().find(call) != std::string::npos) {
        report_call(call, *function, source, evaluated, reader);
        break;
      }
    }
  }
}

// A query or a script may have variables of its own. So it takes a path, or a name that is nearly a
// property's.
void check_unfilled_property(const EvaluatedText& evaluated, ApplicationReader& reader) {
  check_call_in_property(evaluated, reader);

  for (const EvaluatedText::Source& source : evaluated.sources) {
    const Placeholder left = find_placeholder(source.value);
    const Setting* setting = reader.configuration.find(source.name);
    if (!left.is_found() || (setting != nullptr && !setting->is_known) ||
        !source.location.has_place() || !is_like_a_property(left.name) ||
        evaluated.word().find(fmt::format("${{{}}}", left.name)) == std::string::npos) {
      continue;
    }

    reader.budget().spend(cost::operation * reader.configuration.settings().size());
    const std::string name(left.name);
    const std::string similar = similar_name(name, reader.configuration);
    const bool is_path =
        source.value.find('/') != std::string::npos && source.value.find(' ') == std::string::npos;
    if (!is_path && similar.empty()) {
      continue;
    }

    diagnostics::Diagnostic& found =
        reader.report(diagnostics::rules::unfilled_property,
                      reader.find_writer_of(fmt::format("${{{}}}", left.name), source.location),
                      fmt::format("`{}` has no value, so the workflow gets `${{{}}}` as text",
                                  left.name, left.name));
    found.note(evaluated.location, "it is used here");
    if (similar.empty()) {
      found.help(fmt::format("set `{}` beside the property that uses it", name))
          .setting(request_for(name));
    } else {
      found
          .note(reader.configuration.find(similar)->location,
                fmt::format("there is a `{}`", similar))
          .suggest(name, similar);
    }
  }
}

}  // namespace pwc::frontend::oozie::workflow
