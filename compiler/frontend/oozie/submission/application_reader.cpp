#include "compiler/frontend/oozie/submission/application_reader.h"

#include <algorithm>
#include <array>
#include <utility>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "compiler/diagnostics/rules.h"
#include "compiler/frontend/oozie/el/coercion.h"
#include "compiler/frontend/oozie/el/evaluate.h"
#include "compiler/frontend/oozie/el/string_functions.h"
#include "compiler/frontend/oozie/el/symbolic.h"
#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/submission/latent_errors.h"
#include "compiler/frontend/oozie/submission/missing_dollar.h"
#include "compiler/frontend/oozie/submission/no_break_space.h"
#include "compiler/frontend/oozie/submission/secrets.h"
#include "compiler/frontend/oozie/submission/server.h"
#include "compiler/frontend/oozie/submission/symbols.h"
#include "compiler/frontend/oozie/submission/unfilled.h"
#include "compiler/frontend/oozie/submission/value_findings.h"
#include "compiler/ir/without_holes.h"
#include "compiler/secrets/addresses.h"
#include "compiler/secrets/collector.h"

namespace pwc::frontend::oozie {
namespace {

using el::Phase;
using el::Value;

using IntegerConstant = std::pair<std::string_view, std::int64_t>;

constexpr auto durations =
    std::to_array<IntegerConstant>({{"MINUTES", 1}, {"HOURS", 60}, {"DAYS", 1440}});

constexpr auto sizes = std::to_array<IntegerConstant>({{"KB", 1LL << 10},
                                                       {"MB", 1LL << 20},
                                                       {"GB", 1LL << 30},
                                                       {"TB", 1LL << 40},
                                                       {"PB", 1LL << 50}});

constexpr auto counter_names = std::to_array<std::string_view>(
    {"RECORDS", "MAP_IN", "MAP_OUT", "REDUCE_IN", "REDUCE_OUT", "GROUPS"});

std::optional<Value> find_constant(const std::string& name, Phase phase) {
  const bool is_workflow = phase == Phase::Workflow;

  // A time field stays as it is, for the template's second evaluation.
  if (phase == Phase::Setting && is_time_field(name)) {
    return Value::of_string("${" + name + "}");
  }

  const auto* duration = std::ranges::find(durations, name, &IntegerConstant::first);
  if (duration != durations.end() && (is_workflow || phase == Phase::Sla)) {
    return Value::of_integer(duration->second);
  }

  const auto* size = std::ranges::find(sizes, name, &IntegerConstant::first);
  if (size != sizes.end() && is_workflow) {
    return Value::of_integer(size->second);
  }

  if (is_workflow && std::ranges::find(counter_names, name) != counter_names.end()) {
    throw el::Inexpressible{"a Hadoop counter"};
  }
  return std::nullopt;
}

// Oozie pastes a value into a workflow's XML as it is if it can, so `&amp;` comes out as `&`.
ir::Text as_xml_content(const ir::Text& value) {
  const std::initializer_list<std::pair<absl::string_view, absl::string_view>> entities{
      {"&amp;", "&"}, {"&lt;", "<"}, {"&gt;", ">"}, {"&quot;", "\""}, {"&apos;", "'"}};

  std::string literal = ir::without_holes(value);
  const std::ptrdiff_t marks = std::ranges::count(literal, '&') + std::ranges::count(literal, '<');
  if (marks == 0 || absl::StrReplaceAll(entities, &literal) != marks) {
    return value;
  }

  ir::Text decoded;
  for (std::size_t index = 0; index <= value.holes().size(); ++index) {
    decoded.append_literal(absl::StrReplaceAll(std::string(value.literal_before(index)), entities));
    if (index < value.holes().size()) {
      decoded.append_hole(value.holes()[index].piece);
    }
  }
  return decoded;
}

// Only such a text can hold a secret. Any other is needed before a run starts, or names it.
bool is_passed_on(Phase phase) {
  return phase == Phase::Workflow || phase == Phase::Configuration || phase == Phase::Bundle;
}

class TextScope final : public el::Scope {
 public:
  TextScope(ApplicationReader& reader, const xml::Text& text, Phase phase,
            const Functions& functions)
      : reader_(reader), text_(text), phase_(phase), functions_(functions) {}

  Value variable(const std::string& name, el::Range range, bool is_certain) override {
    if (std::optional<Value> constant = find_constant(name, phase_)) {
      return *constant;
    }

    Value value = property(name, range);
    if (value.kind != Value::Kind::Null) {
      return value;
    }

    const auto& constants = context().settings.server.constants;
    if (const auto constant = constants.find(name); constant != constants.end()) {
      const std::optional<std::int64_t> number = el::parse_integer(constant->second);
      return number ? Value::of_integer(*number) : Value::of_string(constant->second);
    }

    auto effect = MissingVariable::Effect::RefusesJob;
    if (phase_ == Phase::Workflow) {
      effect = is_certain ? MissingVariable::Effect::FailsWorkflow
                          : MissingVariable::Effect::FailsBranch;
    }

    advise_on_variable(reader_.note_missing(name, locate(range), effect), phase_);
    reader_.note_obstacle({fmt::format("`{}`, which has no value", name), locate(range), true});
    return {.text = unknown_setting(name).value};
  }

  Value call(const el::Call& call, el::Range range) override {
    if (call.name == "hadoop:conf") {
      throw el::Inexpressible{"`hadoop:conf`", el::Inexpressible::Cause::Server};
    }
    if (call.name.ends_with(":conf")) {
      return call.word(0) == "user.name" ? user(range) : key(call.word(0), range);
    }
    if (call.name.ends_with(":user")) {
      return user(range);
    }

    if (std::optional<Value> basic = el::call_basic_function(reader_.program, call)) {
      return std::move(*basic);
    }
    return functions_ ? functions_(call) : Value();
  }

  el::Inexpressible foreign_function(const std::string& name, el::Range range) override {
    reader_.budget().spend(cost::record);

    if (!is_listed(name, context().settings.server.functions)) {
      if (const std::optional<el::EvaluationError> mistake =
              el::mistake_in_function(name, phase_)) {
        throw el::EvaluationError(*mistake);
      }
    }
    return {fmt::format("the server's own function `{}`", name), el::Inexpressible::Cause::Server,
            !check_server_function(name, locate(range), context())};
  }

  bool lacks_quotes(std::string_view function, const std::string& name) override {
    const bool is_variable = name.find_first_of(".-") == std::string::npos;
    if (is_variable && reader_.configuration.find(name) != nullptr) {
      return false;
    }

    if (function.ends_with(":conf")) {
      return !is_variable;
    }
    if (function == "coord:offset" || function == "coord:dateOffset") {
      return is_time_field(name);
    }
    if (function.empty()) {
      return !is_workflow_constant(name) && !context().settings.server.constants.contains(name);
    }
    return reader_.names_part && reader_.names_part(function, name);
  }

  void use_null(el::Range call) override {
    if (last_unset_key_ && last_unset_key_->range.contains(call)) {
      unset_keys.push_back(*last_unset_key_);
    }
  }

  bool has_property(const std::string& name) const override {
    reader_.names_read.push_back(name);
    return reader_.configuration.settings().contains(name);
  }

  source::Location locate(el::Range range) const override {
    return locate_in(text_, range, reader_.loader().context.files);
  }

  void count(const Value& value) override {
    reader_.budget().spend(cost::operation + cost::of_text(value.text));
  }

  void refuse(const el::EvaluationError& error, el::Range range, bool is_skipped) override {
    reader_.budget().spend(cost::of_search(sources.size() + unset_keys.size()));

    const auto is_within = [&](const EvaluatedText::Source& source) {
      return range.contains(source.range);
    };
    EvaluatedText culprit{Value::of_string(error.offending), locate(range)};
    std::ranges::copy_if(sources, std::back_inserter(culprit.sources), is_within);
    if (phase_ != Phase::Workflow) {
      std::ranges::copy_if(unset_keys, std::back_inserter(culprit.unset_keys), is_within);
    }

    const diagnostics::Rule* rule =
        error.rule != nullptr ? error.rule : &diagnostics::rules::invalid_expression;
    diagnostics::Diagnostic& found = reader_.report(
        is_skipped ? diagnostics::rules::latent_error : *rule, culprit, error.message);

    if (is_skipped) {
      found.note(reason_for(Reach::Never));
    }
    if (!error.help.empty()) {
      found.help(error.help);
    } else if (error.meant) {
      found.suggest(error.misspelt, *error.meant);
    }
    if (!error.replacement.empty()) {
      found.fix(text_.value.substr(range.begin, range.end - range.begin), error.replacement);
    }
  }

  // A job that cannot be run can still be checked, and mostly be scheduled too.
  void give_up(const el::Inexpressible& reason, el::Range range) override {
    using Cause = el::Inexpressible::Cause;

    if (phase_ == Phase::Workflow || (reason.cause == Cause::Server && can_wait_for_run())) {
      reader_.note_obstacle({reason.what, locate(range), reason.is_reported});
      return;
    }

    const std::string message = fmt::format("a plan cannot express {}", reason.what);
    if (reason.cause == Cause::Limit || !context().settings.is_only_checked) {
      reader_.report(diagnostics::rules::limit, locate(range), message);
      return;
    }

    reader_.note_obstacle({reason.what, locate(range), true});
    if (!reason.is_reported) {
      reader_.report(diagnostics::rules::not_buildable, locate(range), message)
          .help("to build this job, put the value in a property, or `exclude` the job");
    }
  }

  std::vector<EvaluatedText::Source> sources;
  std::vector<EvaluatedText::Source> unset_keys;

 private:
  const Context& context() const { return reader_.loader().context; }

  // A plan needs such a text only to run an action. An export to Oozie needs its instances too.
  bool can_wait_for_run() const {
    const bool is_instance = phase_ == Phase::Instance || phase_ == Phase::RangeEnd;
    return phase_ == Phase::Configuration || phase_ == Phase::Sla ||
           (is_instance && !context().environment.keeps_oozie_sources);
  }

  Value key(const std::string& name, el::Range range) {
    Value value = property(name, range);
    if (value.kind == Value::Kind::Null) {
      last_unset_key_ = {name, "", locate(range), range};
    }
    return value;
  }

  // The value is null when the property is not set.
  Value property(const std::string& name, el::Range range) {
    reader_.names_read.push_back(name);

    const Setting* setting = reader_.configuration.find(name);
    if (setting == nullptr) {
      return Value::null();
    }

    if (!is_passed_on(phase_) && holds_secret(setting->value)) {
      throw el::Inexpressible{
          fmt::format("the secret in `{}` as part of a name, time or URI", name),
          el::Inexpressible::Cause::Limit};
    }

    reader_.budget().spend(cost::value + cost::of_text(setting->value));
    sources.push_back({name, ir::without_holes(setting->value), setting->location, range});
    if (!setting->is_known) {
      return {.text = setting->value};
    }
    return Value::of_string(phase_ == Phase::Workflow ? as_xml_content(setting->value)
                                                      : setting->value);
  }

  Value user(el::Range range) {
    Value name = property("user.name", range);
    if (name.kind != Value::Kind::Null) {
      return name;
    }
    return has_stand_in("user.name", context().settings) ? Value::of_string("${user.name}")
                                                         : variable("user.name", range, true);
  }

  ApplicationReader& reader_;
  const xml::Text& text_;
  Phase phase_;
  const Functions& functions_;

  // The call that gives null is always the last one before that is used.
  std::optional<EvaluatedText::Source> last_unset_key_;
};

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

  TextScope scope(*this, text, phase, functions);
  Value value = el::evaluate(parsed, phase, scope, program);
  value.text = el::trim(std::move(value.text));

  // Any other text that is left empty is refused, and its keys are asked for then.
  if (value.is_known() && (is_passed_on(phase) || value.text != ir::Text())) {
    check_unset_keys(scope.unset_keys, text, *this);
  }
  if (phase == Phase::Workflow) {
    scope.unset_keys.clear();
  }

  record_value(text.location, value, context);
  has_failed = has_failed || !value.is_known();
  return {std::move(value), text.location, std::move(scope.sources), std::move(scope.unset_keys)};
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

bool is_workflow_constant(std::string_view name) {
  return std::ranges::count(durations, name, &IntegerConstant::first) > 0 ||
         std::ranges::count(sizes, name, &IntegerConstant::first) > 0 ||
         std::ranges::count(counter_names, name) > 0;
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
