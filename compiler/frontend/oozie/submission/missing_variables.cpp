#include "compiler/frontend/oozie/submission/missing_variables.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "compiler/frontend/oozie/rules/rules.h"
#include "runtime/support/near_match.h"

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

// The test is stricter than a near match, since `start_time` is no slip for `stop_time`.
bool differ_by_a_slip(std::string_view one, std::string_view other) {
  const auto head = std::ranges::mismatch(one, other).in1 - one.begin();
  one.remove_prefix(head);
  other.remove_prefix(head);

  const auto tail =
      std::mismatch(one.rbegin(), one.rend(), other.rbegin(), other.rend()).first - one.rbegin();
  return std::max(std::ssize(one), std::ssize(other)) - tail <= 2;
}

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

// The variables stay in the order in which they were met, each with its worst effect.
std::vector<MissingVariable> once_each(const std::vector<MissingVariable>& missing) {
  std::vector<MissingVariable> distinct;
  std::map<std::string, std::size_t> positions;

  for (const MissingVariable& variable : missing) {
    const auto [entry, is_new] = positions.try_emplace(variable.name, distinct.size());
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

void explain(diagnostics::Diagnostic& found, const MissingVariable& variable) {
  if (variable.location != found.location) {
    found.note(variable.location, fmt::format("`{}` is needed here", variable.name));
  }
  if (variable.caller.has_place()) {
    found.note(variable.caller, fmt::format("this does not pass `{}` on", variable.name));
  }
  if (variable.emptied_at.has_place()) {
    found.note(variable.emptied_at,
               fmt::format("Oozie drops `{}`, since its value is empty", variable.name));
  }
  if (!variable.similar.empty()) {
    found.note(variable.similar_location, fmt::format("there is a `{}`", variable.similar));
  }
}

diagnostics::Diagnostic& report_alone(const MissingVariable& variable,
                                      diagnostics::Diagnostics& out) {
  namespace rules = diagnostics::rules;

  if (variable.effect == Effect::FailsBranch) {
    return out.report(
        rules::branch_variable, variable.location,
        fmt::format("`{}` has no value, so the workflow fails if it gets here", variable.name));
  }

  const bool is_refused = variable.effect == Effect::RefusesJob;
  return out.report(is_refused ? rules::undefined_variable : rules::variable_not_passed,
                    variable.location, fmt::format("`{}` has no value", variable.name));
}

// In an expression, a name with a dot or a dash would be read as something else.
void add_renaming(diagnostics::Diagnostic& found, const MissingVariable& variable) {
  const auto is_identifier_byte = [](unsigned char byte) {
    return std::isalnum(byte) != 0 || byte == '_';
  };
  if (variable.similar.empty() || !std::ranges::all_of(variable.similar, is_identifier_byte)) {
    return;
  }

  std::vector<source::Edit>& edits = found.fix(variable.name, variable.similar).fixes.back().edits;
  for (const source::Location use : variable.other_uses) {
    edits.push_back({use, variable.name, variable.similar});
  }
}

void report_together(const std::vector<MissingVariable>& group, source::Location start,
                     diagnostics::Diagnostics& out) {
  std::string names;
  std::string options;
  for (const MissingVariable& variable : group) {
    const char* separator = &variable == &group.back() ? " and " : ", ";
    names += fmt::format("{}`{}`", names.empty() ? "" : separator, variable.name);
    options += fmt::format("{}-D {}=VALUE", options.empty() ? "" : " ", variable.name);
  }

  const bool is_refused =
      std::ranges::count(group, Effect::RefusesJob, &MissingVariable::effect) > 0;
  const bool is_one = group.size() == 1;
  diagnostics::Diagnostic& found = out.report(
      is_refused ? diagnostics::rules::missing_property : diagnostics::rules::variable_not_passed,
      group.front().location, fmt::format("{} {} no value", names, is_one ? "has" : "have"));

  for (const MissingVariable& variable : group) {
    explain(found, variable);
  }
  if (start.has_place() && start != found.location) {
    found.note(start, "the job starts here");
  }
  found.help(
      fmt::format("if {} given when the job is submitted, add `{}`, or set {} under "
                  "`[default_properties]` in pwc.toml",
                  is_one ? "it is" : "they are", options, is_one ? "it" : "them"));
}

}  // namespace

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
  }
}

void MissingVariable::add_use(const MissingVariable& other) {
  if (!similar.empty() && other.similar == similar) {
    other_uses.insert(other.other_uses.begin(), other.other_uses.end());
    other_uses.insert(other.location);
  }
}

void append_missing(std::vector<MissingVariable>& to, const std::vector<MissingVariable>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

void report_missing(const std::vector<MissingVariable>& missing, source::Location start,
                    diagnostics::Diagnostics& out) {
  std::vector<MissingVariable> group;

  for (const MissingVariable& variable : once_each(missing)) {
    if (variable.effect == Effect::FailsBranch || !variable.similar.empty()) {
      diagnostics::Diagnostic& found = report_alone(variable, out);
      explain(found, variable);
      add_renaming(found, variable);
    } else {
      group.push_back(variable);
    }
  }

  if (!group.empty()) {
    report_together(group, start, out);
  }
}

}  // namespace pwc::frontend::oozie
