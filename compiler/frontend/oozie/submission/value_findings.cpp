#include "compiler/frontend/oozie/submission/value_findings.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/submission/server.h"
#include "compiler/frontend/oozie/submission/text_scope.h"

namespace pwc::frontend::oozie {
namespace {

bool can_be_variable(std::string_view name) {
  return std::ranges::all_of(name,
                             [](char byte) { return absl::ascii_isalnum(byte) || byte == '_'; });
}

// An empty part of a path names another place, such as the root.
bool is_part_of_path(std::string_view text, el::Range call) {
  return text.substr(0, call.begin).ends_with("/${") || text.substr(call.end).starts_with("}/");
}

}  // namespace

void advise_on_variable(MissingVariable& variable, el::Phase phase) {
  if (!can_be_variable(variable.similar)) {
    variable.replacement = el::call_that_reads(variable.similar, phase);
  }
  if (phase == el::Phase::Workflow) {
    return;
  }

  advise_on_reserved_name(variable);
  if (is_time_field(variable.name) && phase == el::Phase::Configuration) {
    variable.replacement = nominal_time_field(variable.name);
    variable.help += fmt::format("; here, write `{}`", variable.replacement);
  }
}

void advise_on_reserved_name(MissingVariable& variable) {
  if (is_time_field(variable.name)) {
    variable.help = "Oozie fills it in only in a `<uri-template>`, and forbids it as a property";
  } else if (is_workflow_constant(variable.name)) {
    variable.help =
        "it is a constant of workflows or SLAs, and cannot be a property: write its "
        "value";
  } else {
    return;
  }
  variable.replacement.clear();
}

std::string nominal_time_field(std::string_view field) {
  return fmt::format("coord:formatTime(coord:nominalTime(), '{}')", pattern_of_time_field(field));
}

// `wf:conf` is also the way to read what is optional, so it takes a slip or a path.
void check_unset_keys(const std::vector<EvaluatedText::Source>& keys, const xml::Text& text,
                      ApplicationReader& reader) {
  for (const EvaluatedText::Source& key : keys) {
    // Oozie sets many keys of its own.
    if (key.name.starts_with("oozie.") ||
        is_listed(key.name, reader.loader().context.settings.given_at_submission)) {
      continue;
    }

    reader.budget().spend(cost::operation * reader.configuration.settings().size());
    const std::string similar = similar_name(key.name, reader.configuration);
    if (similar.empty() && !is_part_of_path(text.value, key.range)) {
      continue;
    }

    diagnostics::Diagnostic& found =
        reader.report(diagnostics::rules::unset_key, key.location,
                      fmt::format("nothing sets `{}`, so this is empty", key.name));
    if (similar.empty()) {
      found.help(fmt::format("set `{}` among the properties that this file is given", key.name))
          .setting(request_for(key.name));
    } else {
      found
          .note(reader.configuration.find(similar)->location,
                fmt::format("there is a `{}`", similar))
          .suggest(key.name, similar);
    }
  }
}

}  // namespace pwc::frontend::oozie
