#include "compiler/frontend/oozie/submission/application_reader.h"

#include <algorithm>
#include <utility>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "compiler/diagnostics/rules.h"
#include "compiler/frontend/oozie/el/evaluate.h"
#include "compiler/frontend/oozie/el/symbolic.h"
#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/submission/missing_dollar.h"
#include "compiler/frontend/oozie/submission/no_break_space.h"
#include "compiler/frontend/oozie/submission/symbols.h"
#include "compiler/frontend/oozie/submission/text_scope.h"
#include "compiler/frontend/oozie/submission/unfilled.h"
#include "compiler/frontend/oozie/submission/value_findings.h"
#include "compiler/ir/without_holes.h"
#include "compiler/secrets/addresses.h"
#include "compiler/secrets/collector.h"

namespace pwc::frontend::oozie {
namespace {

using el::Phase;
using el::Value;

// Substitution has stopped at the first name without a value, but later ones may have theirs.
void fill_in_known_names(ir::Text& text, const Configuration& configuration) {
  Placeholder next = find_placeholder(ir::without_holes(text));

  for (std::size_t count = 0; next.is_found() && count < max_substitutions;) {
    const Setting* setting = configuration.find(next.name);
    const bool is_set = setting != nullptr && setting->is_known && setting->value.is_constant();
    if (is_set) {
      text = el::splice(text, next.begin, next.end, setting->value);
      ++count;
    }
    next = find_placeholder(ir::without_holes(text), is_set ? next.begin : next.end);
  }
}

}  // namespace

EvaluatedText ApplicationReader::evaluate(const xml::Text& text, Phase phase,
                                          const Functions& functions) {
  if (text.value.find("${") != std::string::npos && ask_for_maven_names(text, *this)) {
    return {{.text = text.value}, text.location};
  }

  EvaluatedText evaluated = evaluate_expressions(text, phase, functions);
  check_tokens(evaluated, *this);
  return evaluated;
}

EvaluatedText ApplicationReader::evaluate_expressions(const xml::Text& text, Phase phase,
                                                      const Functions& functions) {
  const Context& context = loader().context;
  budget().spend(cost::value + cost::of_bytes(text.value.size()));

  if (!is_passed_on(phase) && !secrets::find_in_urls(context.secrets.names, text.value).empty()) {
    report(diagnostics::rules::limit, text.location,
           "a plan cannot express a secret as part of a name, time or URI")
        .help("give the password or key to the client that looks for the data");
    return {Value(), text.location};
  }
  if (text.value.find('{') == std::string::npos) {
    return {Value::of_string(text.value), text.location};
  }
  if (text.value.size() > el::max_text_size && text.value.find("${") != std::string::npos) {
    report(diagnostics::rules::limit, text.location,
           "a text with expressions cannot be longer than 1 MiB");
    return {Value(), text.location};
  }

  // An instance that lacks its `$` gets an error instead.
  const bool is_instance = phase == Phase::Instance || phase == Phase::RangeEnd;
  if (phase != Phase::Name && !(is_instance && text.value.starts_with("{coord:"))) {
    check_missing_dollar(text, configuration, context, phase);
  }

  const el::Template parsed = loader().expression_parser.parse(text.value);
  if (!parsed.errors.empty() &&
      ask_for_tokens({Value::of_string(text.value), text.location}, *this)) {
    return {Value(), text.location};
  }
  for (const el::SyntaxError& error : parsed.errors) {
    report(diagnostics::rules::invalid_expression, locate_in(text, error.range, context.files),
           error.message);
  }

  EvaluatedText evaluated = evaluate_in_scope(parsed, text, phase, functions, *this);
  Value& value = evaluated.value;
  value.text = el::trim(std::move(value.text));

  // Any other text that is left empty is refused, and its keys are asked for then.
  if (value.is_known() && (is_passed_on(phase) || value.text != ir::Text())) {
    check_unset_keys(evaluated.unset_keys, text, *this);
  }
  if (phase == Phase::Workflow) {
    evaluated.unset_keys.clear();
  }

  record_value(text.location, value, context);
  has_failed = has_failed || !value.is_known();
  return evaluated;
}

EvaluatedText ApplicationReader::evaluate_twice(const xml::Text& text, Phase phase) {
  EvaluatedText evaluated = evaluate(text, phase);
  const std::string& word = evaluated.word();

  if (evaluated.value.is_constant() && word.find("${coord:") != std::string::npos) {
    // The user's name may stand there as a placeholder, which is no expression.
    evaluated = evaluate(
        {absl::StrReplaceAll(word, {{"${user.name}", "${coord:user()}"}}), evaluated.origin()},
        phase);
  }
  require_substituted(evaluated, false);
  return evaluated;
}

EvaluatedText ApplicationReader::evaluate_fully(const xml::Text& text, Phase phase,
                                                const Functions& functions) {
  EvaluatedText evaluated = evaluate(text, phase, functions);

  // A name can be any text.
  if (phase != Phase::Name || evaluated.word().find("${") != std::string::npos) {
    require_substituted(evaluated, false);
  }
  return evaluated;
}

void ApplicationReader::require_substituted(EvaluatedText& evaluated, bool allows_time_fields) {
  const std::string& word = evaluated.word();
  std::optional<std::string> stranded;
  const std::size_t missing_before = missing.size();

  for (Placeholder next = find_placeholder(word); next.is_found();
       next = find_placeholder(word, next.end)) {
    const std::string name(next.name);

    if (next.is_expression() || (allows_time_fields && is_time_field(name)) ||
        has_stand_in(name, loader().context.settings)) {
      continue;
    }
    if (configuration.find(name) == nullptr) {
      advise_on_reserved_name(note_missing(name,
                                           find_writer_of("${" + name + "}", evaluated.location),
                                           MissingVariable::Effect::RefusesJob));
    } else if (!stranded) {
      stranded = "${" + name + "}";
    }
  }

  ask_for_tokens(evaluated, *this);
  const bool lacks_values = missing.size() > missing_before;
  if (stranded && !lacks_values && evaluated.is_known()) {
    report(diagnostics::rules::invalid_value, find_writer_of(*stranded, evaluated.location),
           fmt::format("`{}` is never filled in", *stranded))
        .note(
            "in a property's value, Oozie stops at the first name that is no property, such as "
            "`${YEAR}`");
  }
  if (stranded || lacks_values) {
    fill_in_known_names(evaluated.value.text, configuration);
    evaluated.value.kind = Value::Kind::Unknown;
    has_failed = true;
  }
}

void ApplicationReader::require_value(EvaluatedText& evaluated) {
  if (evaluated.is_known() && evaluated.value.text == ir::Text() && !evaluated.unset_keys.empty()) {
    ask_for_unset_keys(evaluated);
    evaluated.value = {.text = unknown_setting(evaluated.unset_keys.front().name).value};
  }
}

void ApplicationReader::ask_for_unset_keys(const EvaluatedText& evaluated) {
  for (const EvaluatedText::Source& key : evaluated.unset_keys) {
    note_missing(key.name, key.location, MissingVariable::Effect::RefusesJob);
  }
  has_failed = true;
}

void ApplicationReader::require_findable(EvaluatedText& path) {
  const std::size_t missing_before = missing.size();
  const Value::Kind kind = path.value.kind;

  require_substituted(path, false);
  const auto is_user = [](const MissingVariable& variable) { return variable.name == "user.name"; };
  if (std::erase_if(missing, is_user) > 0 && missing.size() == missing_before) {
    path.value.kind = kind;
  }
}

diagnostics::Diagnostic& ApplicationReader::report(const diagnostics::Rule& rule,
                                                   const EvaluatedText& evaluated,
                                                   std::string message) {
  budget().spend(cost::record + cost::of_bytes(message.size()) +
                 cost::value * evaluated.sources.size());

  const bool is_refusal = rule.kind == diagnostics::Kind::Refusal;
  if (is_refusal && !evaluated.unset_keys.empty()) {
    ask_for_unset_keys(evaluated);
    return unseen_ = {};
  }
  if (is_refusal) {
    note_obstacle({"a mistake that `pwc check` shows", evaluated.location, true});
  }
  if (held_back) {
    return evaluated.report(*held_back, rule, std::move(message));
  }

  if (rule.severity == diagnostics::Severity::Error && ask_for_tokens(evaluated, *this)) {
    return unseen_ = {};
  }

  diagnostics::Diagnostic& found =
      evaluated.report(loader().context.diagnostics, rule, std::move(message));

  if (is_refusal) {
    has_failed = true;
    for (const EvaluatedText::Source& source : evaluated.sources) {
      submission.blamed.insert(source.location);
    }
    if (has_no_break_space(evaluated.word())) {
      found.note("it holds a no-break space or the like, which is not trimmed");
    }
  }
  return found;
}

diagnostics::Diagnostic& ApplicationReader::report(const diagnostics::Rule& rule,
                                                   source::Location location, std::string message) {
  return report(rule, EvaluatedText{.location = location}, std::move(message));
}

MissingVariable& ApplicationReader::note_missing(const std::string& name, source::Location use,
                                                 MissingVariable::Effect effect) {
  budget().spend(cost::record + cost::operation * configuration.settings().size());
  return missing.emplace_back(name, use, effect, configuration);
}

void ApplicationReader::note_obstacle(Obstacle found) {
  if (!obstacle || (found.is_reported && !obstacle->is_reported)) {
    obstacle = std::move(found);
  }
}

// Substitution has copied the placeholder from the one value in which it was written.
source::Location ApplicationReader::find_writer_of(const std::string& placeholder,
                                                   source::Location fallback) const {
  for (const auto& [name, setting] : configuration.settings()) {
    const std::string_view raw =
        setting.location.has_place() ? loader().context.files.text(setting.location) : "";
    budget().spend(1 + cost::of_search(raw.size()));

    if (const std::size_t at = raw.find(placeholder); at != std::string_view::npos) {
      const std::uint32_t begin = setting.location.begin + static_cast<std::uint32_t>(at);
      return {setting.location.file, begin, begin + static_cast<std::uint32_t>(placeholder.size())};
    }
  }
  return fallback;
}

source::Location locate_in(const xml::Text& text, el::Range range, const source::Files& files) {
  if (!text.location.has_place()) {
    return text.location;
  }

  const std::string_view part =
      std::string_view(text.value).substr(range.begin, range.end - range.begin);

  // Escapes and comments move a part further on, and seldom far. What a build has filled in may
  // also move it back.
  constexpr std::size_t farthest = 16'384;
  const std::string_view written = files.text(text.location).substr(0, range.end + farthest);
  const std::size_t later = written.find(part, range.begin);
  const std::size_t at = later != std::string_view::npos ? later : written.rfind(part, range.begin);
  if (at == std::string_view::npos) {
    return text.location;
  }

  const std::uint32_t begin = text.location.begin + static_cast<std::uint32_t>(at);
  return {text.location.file, begin, begin + static_cast<std::uint32_t>(part.size())};
}

}  // namespace pwc::frontend::oozie
