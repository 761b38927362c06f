#include "compiler/frontend/oozie/submission/missing_variables.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/submission/latent_errors.h"
#include "compiler/frontend/oozie/submission/server.h"
#include "compiler/frontend/oozie/templates/tokens.h"
#include "runtime/support/near_match.h"
#include "runtime/support/shell_words.h"

namespace pwc::frontend::oozie {
namespace {

using Effect = MissingVariable::Effect;

std::string letters_of(std::string_view name) {
  std::string letters;
  for (const unsigned char byte : name) {
    if (byte != '_' && byte != '-' && byte != '.') {
      letters += static_cast<char>(std::tolower(byte));
    }
  }
  return letters;
}

bool has_only_digits(std::string_view text) {
  return text.find_first_not_of("0123456789") == text.npos;
}

// The result is the length of the word around the offset, as `_`, `-` and `.` bound it.
std::size_t length_of_word(std::string_view name, std::size_t offset) {
  const std::size_t start = name.substr(0, offset).find_last_of("_-.") + 1;
  return std::min(name.find_first_of("_-.", offset), name.size()) - start;
}

// The test is stricter than a near match, since `start_time` is no slip for `stop_time`, nor
// `input2` for `input1`, nor `eu_path` for `us_path`.
bool differ_by_a_slip(std::string_view one, std::string_view other) {
  const auto head = std::ranges::mismatch(one, other).in1 - one.begin();
  if (std::max(length_of_word(one, head), length_of_word(other, head)) <= 2) {
    return false;
  }
  one.remove_prefix(head);
  other.remove_prefix(head);

  const auto tail =
      std::mismatch(one.rbegin(), one.rend(), other.rbegin(), other.rend()).first - one.rbegin();
  one.remove_suffix(tail);
  other.remove_suffix(tail);
  return std::max(one.size(), other.size()) <= 2 &&
         !(has_only_digits(one) && has_only_digits(other));
}

// The variables stay in the order in which they were met, each with its worst effect. What a call
// does not pass on is a mistake of its own.
std::vector<MissingVariable> once_each(const std::vector<MissingVariable>& missing) {
  std::vector<MissingVariable> distinct;
  std::map<std::pair<std::string, const xml::Element*>, std::size_t> positions;

  for (const MissingVariable& variable : missing) {
    const auto [entry, is_new] =
        positions.try_emplace({variable.name, variable.call}, distinct.size());
    if (is_new) {
      distinct.push_back(variable);
    } else if (MissingVariable& kept = distinct[entry->second]; variable.effect > kept.effect) {
      const MissingVariable milder = std::exchange(kept, variable);
      kept.add_use(milder);
    } else {
      kept.add_use(variable);
    }
  }
  return distinct;
}

// A job that is refused gets `refusal`, and a workflow that fails gets the rule that fits.
diagnostics::Diagnostic& report_effect(Effect effect, const diagnostics::Rule& refusal,
                                       source::Location place, const std::string& message,
                                       diagnostics::Diagnostics& out) {
  namespace rules = diagnostics::rules;

  switch (effect) {
    case Effect::FailsBranch:
      return out.report(rules::branch_variable, place,
                        message + ", so the workflow fails if it gets here");
    case Effect::FailsErrorPath:
      return out.report(rules::latent_error, place, message).note(reason_for(Reach::ErrorPath));
    case Effect::FailsWorkflow:
      return out.report(rules::variable_not_passed, place, message);
    default:
      return out.report(refusal, place, message);
  }
}

void add_replacement(diagnostics::Diagnostic& found, const MissingVariable& variable) {
  if (variable.replacement.empty()) {
    return;
  }

  std::vector<source::Edit>& edits =
      found.fix(variable.name, variable.replacement).fixes.back().edits;
  for (const source::Location use : variable.other_uses) {
    edits.push_back({use, variable.name, variable.replacement});
  }
}

void report_variable(const MissingVariable& variable, source::Location start,
                     const Context& context) {
  const std::string& name = variable.name;
  const bool is_slip =
      !variable.similar.empty() && !is_listed(name, context.settings.given_at_submission);
  const bool is_mistake = is_slip || !variable.help.empty();

  diagnostics::Diagnostic& found = report_effect(
      variable.effect,
      is_mistake ? diagnostics::rules::undefined_variable : diagnostics::rules::missing_property,
      variable.location, fmt::format("`{}` has no value", name), context.diagnostics);
  if (variable.emptied_at.has_place()) {
    found.note(variable.emptied_at,
               fmt::format("Oozie drops `{}`, since its value is empty", name));
  }

  if (!variable.help.empty()) {
    add_replacement(found.help(variable.help), variable);
  } else if (is_slip) {
    found.note(variable.similar_location, fmt::format("there is a `{}`", variable.similar))
        .help(variable.replacement.empty()
                  ? fmt::format("rename that property to `{}`", name)
                  : fmt::format("did you mean `{}`?", variable.replacement));
    add_replacement(found, variable);
  } else if (variable.call != nullptr) {
    found.note(variable.call->location, "this passes on only the properties that it names")
        .help(fmt::format("set `{}` in the `<configuration>` of that `<sub-workflow>`", name));
  } else {
    if (start.has_place() && start.file != found.location.file) {
      const std::filesystem::path& file = context.files[start.file].path;
      found.note(fmt::format("the job starts at `{}`",
                             file.lexically_relative(context.settings.root).native()));
    }
    found.help("if it is given when the job is submitted, " + how_to_give(name))
        .setting(request_for(name));
  }
}

// The variables are those that one call's workflow has, and its sub-workflow lacks.
void report_not_propagated(const std::vector<MissingVariable>& variables,
                           diagnostics::Diagnostics& out) {
  const xml::Element& call = *variables.front().call;
  const MissingVariable& worst = *std::ranges::max_element(variables, {}, &MissingVariable::effect);

  std::vector<std::string_view> names;
  names.reserve(variables.size());
  for (const MissingVariable& variable : variables) {
    names.push_back(variable.name);
  }

  diagnostics::Diagnostic& found = report_effect(
      worst.effect, diagnostics::rules::variable_not_passed, call.location,
      fmt::format("the sub-workflow is not given `{}`", fmt::join(names, "`, `")), out);
  found.note(worst.location, fmt::format("`{}` is needed here", worst.name))
      .help(
          "add `<propagate-configuration/>` after the `<app-path>`, or name what is needed in "
          "the `<configuration>`");

  // The end tag's place is that of its name, and the fix needs the `>` too.
  source::Location tag = call["app-path"].end_tag;
  ++tag.end;
  found.fixes.push_back({"add `<propagate-configuration/>`",
                         {{tag, "app-path>", "app-path><propagate-configuration/>"}}});
}

}  // namespace

std::string similar_name(const std::string& name, const Configuration& configuration) {
  const std::string letters = letters_of(name);
  std::vector<std::string> candidates;

  for (const auto& [other, setting] : configuration.settings()) {
    if (setting.is_known && letters_of(other) == letters) {
      return other;
    }
    if (setting.is_known && differ_by_a_slip(name, other)) {
      candidates.push_back(other);
    }
  }
  return support::near_match(name, candidates).value_or("");
}

bool has_stand_in(std::string_view name, const project::Settings& settings) {
  return name == "user.name" && settings.is_only_checked;
}

std::string how_to_give(const std::string& name) {
  // The name of a property stays bare in any script, but a token may mean something to the shell.
  const std::string option = name + "=VALUE";
  return fmt::format("add `-D {}`, or set it under `[default_properties]` in pwc.toml",
                     templates::name_in_token(name).empty() ? option : support::shell_word(option));
}

diagnostics::SettingFix request_for(const std::string& name) {
  return {"default_properties", name};
}

MissingVariable::MissingVariable(std::string variable, source::Location use, Effect consequence,
                                 const Configuration& configuration)
    : name(std::move(variable)),
      location(use),
      effect(consequence),
      emptied_at(configuration.emptied_at(name)) {
  if (!emptied_at.has_place() && name != "user.name") {
    similar = similar_name(name, configuration);
  }
  if (const Setting* setting = similar.empty() ? nullptr : configuration.find(similar)) {
    similar_location = setting->location;
    replacement = similar;
  }
}

void MissingVariable::add_use(const MissingVariable& other) {
  if (!replacement.empty() && other.replacement == replacement) {
    other_uses.insert(other.other_uses.begin(), other.other_uses.end());
    other_uses.insert(other.location);
  }
}

void append_missing(std::vector<MissingVariable>& to, const std::vector<MissingVariable>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

void report_missing(const std::vector<MissingVariable>& missing, source::Location start,
                    const Context& context) {
  std::map<source::Location, std::vector<MissingVariable>> by_call;

  for (const MissingVariable& variable : once_each(missing)) {
    if (variable.caller_has_it) {
      by_call[variable.call->location].push_back(variable);
    } else {
      report_variable(variable, start, context);
    }
  }

  for (const auto& [call, variables] : by_call) {
    report_not_propagated(variables, context.diagnostics);
  }
}

}  // namespace pwc::frontend::oozie
