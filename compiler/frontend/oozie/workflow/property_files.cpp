#include "compiler/frontend/oozie/workflow/property_files.h"

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/workflow/action.h"
#include "compiler/ir/without_holes.h"

namespace pwc::frontend::oozie::workflow {
namespace {

// All findings that are reported while this object lives are set aside.
class DiscardedFindings {
 public:
  explicit DiscardedFindings(diagnostics::Diagnostics& out)
      : out_(out), earlier_(std::exchange(out, {})) {}

  DiscardedFindings(const DiscardedFindings&) = delete;
  DiscardedFindings& operator=(const DiscardedFindings&) = delete;

  ~DiscardedFindings() { out_ = std::move(earlier_); }

 private:
  diagnostics::Diagnostics& out_;
  diagnostics::Diagnostics earlier_;
};

std::optional<EvaluatedText> try_to_evaluate(const xml::Text& text,
                                             const ActionContext& application) {
  ApplicationReader reader(application.submission, application.configuration);
  const DiscardedFindings discarded(application.loader.context.diagnostics);

  EvaluatedText evaluated = reader.evaluate(text, el::Phase::Workflow, [&](const el::Call& call) {
    return call_workflow_function(call, application.identity, reader);
  });
  if (reader.obstacle && !reader.obstacle->is_reported) {
    throw Obstacle(*reader.obstacle);
  }
  return evaluated.is_known() ? std::optional(std::move(evaluated)) : std::nullopt;
}

// Only Oozie has functions.
void check_unevaluated(const std::string& expression, source::Location location,
                       const Action& action) {
  if (expression.find('(') != std::string::npos) {
    action.report(
        diagnostics::rules::unfilled_property, location,
        fmt::format("`{}` cannot be evaluated, so the action gets it as text", expression));
  }
}

// Hadoop and Hive have variables of their own in such files, as in `${system:user.name}`. Oozie
// passes on what it cannot evaluate, and so each `${...}` is tried alone.
ir::Text partly_evaluated(const xml::Text& text, const Action& action) {
  const ActionContext& application = action.application;
  ir::Text value;
  std::size_t done = 0;

  for (std::size_t begin = 0; (begin = text.value.find("${", done)) != std::string::npos;) {
    const std::size_t closing = text.value.find('}', begin);
    if (closing == std::string::npos) {
      break;
    }

    const std::string expression = text.value.substr(begin, closing + 1 - begin);
    const Setting* setting =
        application.configuration.find(expression.substr(2, expression.size() - 3));
    value.append_literal(text.value.substr(done, begin - done));

    if (setting != nullptr && setting->is_known) {
      value.append(setting->value);
    } else if (const auto part = try_to_evaluate({expression, text.location}, application)) {
      value.append(part->value.text);
    } else {
      value.append_literal(expression);
      check_unevaluated(expression, text.location, action);
    }

    application.loader.budget.spend(cost::of_text(value));
    done = closing + 1;
  }
  return value.append_literal(text.value.substr(done));
}

Property evaluated(std::string name, const xml::Text& text, const Action& action) {
  if (text.value.find("${") == std::string::npos) {
    return {std::move(name), text.value, text.location};
  }
  if (std::optional<EvaluatedText> whole = try_to_evaluate(text, action.application)) {
    return {std::move(name), whole->value.text, text.location, std::move(whole->sources)};
  }
  return {std::move(name), partly_evaluated(text, action), text.location};
}

}  // namespace

std::optional<Properties> read_job_xml(const ir::Text& path, const Action& action) {
  DocumentLoader& loader = action.application.loader;
  const std::optional<std::filesystem::path> file = action.find_file(path);
  if (!file) {
    return std::nullopt;
  }

  // One `<configuration>` may hold others.
  std::vector<const xml::Element*> pending;
  if (const xml::Element* root = loader.document(*file)) {
    pending.push_back(root);
  }

  Properties properties;
  while (!pending.empty()) {
    const xml::Element& element = *pending.back();
    pending.pop_back();

    if (element.name == "configuration") {
      for (auto child = element.children.rbegin(); child != element.children.rend(); ++child) {
        pending.push_back(&*child);
      }
    } else if (element.name == "property") {
      const xml::Text& value = element["value"].text;
      loader.budget.spend(cost::value + cost::of_bytes(value.value.size()));
      const ir::Text name = evaluated("", element["name"].text, action).value;
      properties.push_back(evaluated(ir::without_holes(name), value, action));
    } else {
      action
          .report(diagnostics::rules::not_honoured, element.location,
                  fmt::format("`<{}>` is ignored in a `<job-xml>` file", element.name))
          .note("Oozie takes only `<configuration>` and `<property>` there");
    }
  }
  return properties;
}

Properties read_config_default(const Action& action) {
  DocumentLoader& loader = action.application.loader;
  const xml::Element* root = loader.defaults_beside(action.step.work->location, workflow_kind);
  if (root == nullptr) {
    return {};
  }

  Configuration defaults;
  for (const xml::Element* property : loader.properties_in(*root)) {
    const xml::Text& value = (*property)["value"].text;
    defaults.set((*property)["name"].text.value, {value.value, value.location});
  }

  // A loop has been reported with the job's properties, unless one of those breaks it.
  diagnostics::Diagnostics loops;
  defaults.resolve(loader.context.settings.server, loader.budget, loops);

  Properties properties;
  for (const auto& [name, own] : defaults.settings()) {
    // A value that the file cannot complete by itself is the job's.
    const bool is_complete = own.is_known && own.value.literals().find('$') == std::string::npos;
    const Setting* setting = is_complete ? &own : action.application.configuration.find(name);

    if (setting != nullptr && setting->is_known) {
      properties.push_back(
          setting->value.is_constant()
              ? evaluated(name, {setting->value.expect_constant(), setting->location}, action)
              : Property{name, setting->value, setting->location});
    }
  }
  return properties;
}

}  // namespace pwc::frontend::oozie::workflow
