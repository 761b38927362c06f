#include "compiler/frontend/oozie/submission/text_scope.h"

#include <algorithm>
#include <array>
#include <utility>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "compiler/diagnostics/rules.h"
#include "compiler/frontend/oozie/el/coercion.h"
#include "compiler/frontend/oozie/el/evaluate.h"
#include "compiler/frontend/oozie/el/string_functions.h"
#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/submission/latent_errors.h"
#include "compiler/frontend/oozie/submission/secrets.h"
#include "compiler/frontend/oozie/submission/server.h"
#include "compiler/frontend/oozie/submission/value_findings.h"
#include "compiler/ir/without_holes.h"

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

}  // namespace

EvaluatedText evaluate_in_scope(const el::Template& parsed, const xml::Text& text, Phase phase,
                                const Functions& functions, ApplicationReader& reader) {
  TextScope scope(reader, text, phase, functions);
  Value value = el::evaluate(parsed, phase, scope, reader.program);
  return {std::move(value), text.location, std::move(scope.sources), std::move(scope.unset_keys)};
}

bool is_passed_on(Phase phase) {
  return phase == Phase::Workflow || phase == Phase::Configuration || phase == Phase::Bundle;
}

bool is_workflow_constant(std::string_view name) {
  return std::ranges::count(durations, name, &IntegerConstant::first) > 0 ||
         std::ranges::count(sizes, name, &IntegerConstant::first) > 0 ||
         std::ranges::count(counter_names, name) > 0;
}

}  // namespace pwc::frontend::oozie
