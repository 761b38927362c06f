#include "compiler/frontend/oozie/submission/submission.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/submission/application_reader.h"
#include "compiler/frontend/oozie/submission/comment_in_value.h"
#include "compiler/frontend/oozie/submission/job_file.h"
#include "compiler/frontend/oozie/submission/missing_dollar.h"
#include "compiler/frontend/oozie/submission/no_break_space.h"
#include "compiler/frontend/oozie/submission/secrets.h"
#include "compiler/frontend/oozie/submission/symbols.h"
#include "compiler/frontend/oozie/submission/text_scope.h"
#include "compiler/frontend/oozie/submission/unfilled.h"
#include "compiler/frontend/oozie/templates/tokens.h"
#include "runtime/support/text.h"

namespace pwc::frontend::oozie {
namespace {

void refuse_constants(DocumentLoader& loader, const xml::Element& application,
                      const ApplicationKind& kind, Configuration& configuration) {
  std::vector<std::string> refused;

  for (const auto& [name, setting] : configuration.settings()) {
    if (is_workflow_constant(name) || (is_time_field(name) && &kind != &workflow_kind)) {
      loader.context.diagnostics
          .report(diagnostics::rules::forbidden_property,
                  setting.location.has_place() ? setting.location : application.location,
                  fmt::format("`{}` is one of Oozie's constants, and cannot be a property", name))
          .help("give it another name, here and where it is read");
      refused.push_back(name);
    }
  }

  for (const std::string& name : refused) {
    configuration.unset(name);
  }
}

// A default that is not used asks for no variable.
void add_default(const std::string& name, const Setting& setting, Configuration& configuration,
                 Submission& submission) {
  const bool is_used =
      !configuration.settings().contains(name) || configuration.is_project_default(name);
  if (is_used && ask_for_unfilled(name, setting, configuration, submission)) {
    configuration.set_default(name, without_secret(name, setting, submission));
  }
}

void apply_defaults_file(Submission& submission, const xml::Element& application,
                         const ApplicationKind& kind, Configuration& configuration) {
  DocumentLoader& loader = submission.loader;
  const xml::Element* root = loader.defaults_beside(application.location, kind);
  if (root == nullptr) {
    for (const std::string_view name : loader.lost_defaults(application.location, kind)) {
      configuration.set_default(std::string(name), unknown_setting(std::string(name)));
    }
    return;
  }

  record_include({application.location.file}, loader.path_of(root->location), loader.context);

  diagnostics::Diagnostics& out = loader.context.diagnostics;
  if (root->name != "configuration") {
    out.report(diagnostics::rules::schema, root->location,
               fmt::format("the root of `{}` must be `<configuration>`", kind.defaults_file));
  }

  Configuration defaults;
  for (const xml::Element* property : loader.properties_in(*root)) {
    const xml::Text& name = (*property)["name"].text;
    const xml::Text& value = (*property)["value"].text;

    if (name.value == "user.name" || name.value == "mapreduce.job.user.name") {
      out.report(diagnostics::rules::forbidden_property, name.location,
                 fmt::format("`{}` cannot be given a default", name.value))
          .help("remove it, since a job runs as the user who submits it");
    }
    defaults.set(name.value, {value.value, value.location});
  }

  for (const auto& [name, setting] : defaults.settings()) {
    add_default(name, setting, configuration, submission);
  }
}

std::vector<MissingVariable> apply_parameters(Submission& submission,
                                              const xml::Element& application,
                                              Configuration& configuration) {
  DocumentLoader& loader = submission.loader;
  std::vector<MissingVariable> missing;

  for (const xml::Element& parameter : application["parameters"].children) {
    const xml::Text& name = parameter["name"].text;
    const xml::Element* value = parameter.find("value");
    loader.budget.spend(cost::value);

    if (name.value.empty()) {
      loader.context.diagnostics.report(diagnostics::rules::invalid_value, name.location,
                                        "a parameter's name cannot be empty");
    } else if (value != nullptr && value->text.value != "${" + name.value + "}") {
      check_missing_dollar(value->text, configuration, loader.context);
      add_default(name.value, {value->text.value, value->text.location}, configuration, submission);
    } else if (configuration.find(name.value) == nullptr &&
               !has_stand_in(name.value, loader.context.settings)) {
      loader.budget.spend(cost::operation * configuration.settings().size());
      missing.emplace_back(name.value, name.location, MissingVariable::Effect::RefusesJob,
                           configuration);
      configuration.set(name.value, unknown_setting(name.value));
    }
  }
  return missing;
}

}  // namespace

Submission::Submission(DocumentLoader& shared,
                       const std::optional<std::filesystem::path>& properties)
    : loader(shared) {
  const Context& context = loader.context;

  if (properties) {
    std::optional<PropertiesFile> read = read_job_file(*properties, loader);
    is_usable = read.has_value();
    file = std::move(read).value_or(PropertiesFile());
    loader.budget.spend(cost::value * file.lines.size());
  }

  for (const PropertyLine& line : file.lines) {
    configuration.unset(line.key);
    configuration.set(line.key, {line.value, line.value_location});
  }
  for (const auto& [name, value] : context.settings.properties) {
    if (templates::name_in_token(name).empty()) {
      configuration.unset(name);
      configuration.set(name, {std::string(support::trimmed(value))});
    }
  }
  for (const auto& [name, value] : context.settings.default_properties) {
    if (templates::name_in_token(name).empty()) {
      configuration.set_project_default(name, {std::string(support::trimmed(value))});
    }
  }

  for (const PropertyLine& line : file.lines) {
    const Setting* setting = configuration.find(line.key);
    if (line.value.find("${") != std::string::npos && setting != nullptr &&
        setting->location == line.value_location) {
      ask_for_unfilled(line.key, {line.value, line.value_location}, configuration, *this);
    }
  }

  unresolved = configuration;
  configuration.resolve(context.settings.server, loader.budget, context.diagnostics);
  loader.budget.spend(configuration.steps());
}

Submission::Submission(DocumentLoader& own, const Submission& started, ir::Importer& importer)
    : loader(own),
      file(started.file),
      configuration(started.configuration),
      name(started.name),
      folder(started.folder),
      is_usable(started.is_usable),
      start(started.start),
      missing(started.missing),
      blamed(started.blamed) {
  configuration.import_values(importer);
}

void Submission::begin(const xml::Element& application) {
  name = name_for_secrets(application, *this);
  folder = loader.folder_of(application.location);
  leave_out_secret_properties(std::exchange(unresolved, {}), *this);
}

source::Location Submission::line_of(std::string_view key) const {
  const auto last =
      std::ranges::find(file.lines.rbegin(), file.lines.rend(), key, &PropertyLine::key);
  return last == file.lines.rend() ? source::Location() : last->key_location;
}

std::string Submission::name_of_file() const {
  std::filesystem::path path = loader.path_of(start);
  return loader.shown_path(path.extension() == ".properties" ? path.replace_extension() : path);
}

void Submission::finish() {
  const Context& context = loader.context;

  for (const PropertyLine& line : file.lines) {
    check_comment_in_value(line, context.files, context.diagnostics);
    if (!blamed.contains(line.value_location)) {
      check_no_break_space(line, context.files, missing, context.diagnostics);
      check_missing_dollar({line.value, line.value_location}, configuration, context);
      check_unclosed_placeholder({line.value, line.value_location}, configuration, context);
    }
  }
  record_variables(start, configuration, context);
  report_missing(missing, start, context);
}

std::vector<MissingVariable> apply_defaults(Submission& submission, const xml::Element& application,
                                            const ApplicationKind& kind,
                                            Configuration& configuration) {
  DocumentLoader& loader = submission.loader;
  apply_defaults_file(submission, application, kind, configuration);
  refuse_constants(loader, application, kind, configuration);

  std::vector<MissingVariable> missing = apply_parameters(submission, application, configuration);
  resolve_without_secrets(configuration, submission);
  record_variables(application.location, configuration, loader.context);

  // Each application has a copy of its own.
  loader.budget.spend(cost::application + configuration.steps());
  return missing;
}

}  // namespace pwc::frontend::oozie
