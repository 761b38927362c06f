#include "compiler/frontend/oozie/own_defaults.h"

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <absl/strings/str_replace.h>

#include "compiler/frontend/oozie/submission/application_kind.h"

namespace pwc::frontend::oozie {
namespace {

using ir::Markup;
using Values = std::map<std::string, std::string>;

// An empty element stands for a missing one.
const Markup& part_of(const Markup& element, std::string_view name) {
  static const Markup none;
  const auto found = std::ranges::find(element.children, name, &Markup::name);
  return found == element.children.end() ? none : *found;
}

void pass_values(const Values& values, std::vector<Markup>& properties) {
  for (const auto& [name, value] : values) {
    // The workflow substitutes what is left in a value, and its caller must not evaluate that.
    const std::string text = absl::StrReplaceAll(value, {{"${", "${'$'}{"}, {"\\", "${'\\\\'}"}});
    properties.push_back({.name = "property", .children = {{"name", name}, {"value", text}}});
  }
}

void leave_to_caller(const std::vector<Markup>& properties, Configuration& configuration) {
  for (const Markup& property : properties) {
    configuration.unset(part_of(property, "name").text);
  }
}

class DefaultsKeeper {
 public:
  explicit DefaultsKeeper(ir::WorkflowFolder& folder) {
    for (ir::WorkflowFolder::Document& document : folder.documents) {
      roots_[document.path] = &document.root;
    }
  }

  // The result is what has to be passed to the workflow at `place`. Oozie hands that workflow
  // `inherited`, which is `configuration` but for what its caller sets.
  Values enter(const std::string& place, const Configuration& inherited,
               Configuration configuration) {
    const auto workflow = roots_.find(place + std::string(workflow_kind.default_name));
    if (workflow == roots_.end()) {
      return {};
    }

    if (const auto file = roots_.find(place + std::string(workflow_kind.defaults_file));
        file != roots_.end()) {
      take_defaults(*file->second, configuration);
    }
    take_defaults(part_of(*workflow->second, "parameters"), configuration);
    enter_sub_workflows(*workflow->second, place, configuration);

    Values changed;
    for (const auto& [name, setting] : configuration.settings()) {
      const Setting* before = inherited.find(name);
      if (before != nullptr && before->value != setting.value && setting.value.is_constant()) {
        changed[name] = setting.value.expect_constant();
      }
    }
    return changed;
  }

 private:
  static void take_defaults(const Markup& holder, Configuration& configuration) {
    for (const Markup& property : holder.children) {
      const std::string& name = part_of(property, "name").text;
      const Markup& value = part_of(property, "value");

      if (configuration.is_project_default(name) && !value.name.empty() &&
          value.text != "${" + name + "}") {
        configuration.set_default(name, {value.text});
      }
    }
  }

  void enter_sub_workflows(Markup& workflow, const std::string& place,
                           const Configuration& configuration) {
    for (Markup& action : workflow.children) {
      if (part_of(part_of(action, "sub-workflow"), "propagate-configuration").name.empty()) {
        continue;
      }

      Markup& call = action.children.front();
      Configuration passed = configuration;
      leave_to_caller(part_of(part_of(workflow, "global"), "configuration").children, passed);
      leave_to_caller(part_of(call, "configuration").children, passed);

      // The copy of a sub-workflow lies below its caller's, at the path that the call now has.
      const std::string& path = part_of(call, "app-path").text;
      const std::string below = place + path.substr(path.rfind('/') + 1) + "/";
      const Values values =
          path.starts_with("${wf:appPath()}/") ? enter(below, configuration, passed) : Values();

      if (!values.empty() && call.children.back().name != "configuration") {
        call.children.push_back({"configuration"});
      }
      pass_values(values, call.children.back().children);
    }
  }

  std::map<std::string, Markup*> roots_;
};

}  // namespace

void keep_own_defaults(const Configuration& configuration, ir::OozieCoordinator& copy) {
  Configuration passed = configuration;
  leave_to_caller(copy.configuration, passed);

  pass_values(DefaultsKeeper(copy.application.folder).enter("", configuration, std::move(passed)),
              copy.configuration);
}

void keep_own_defaults(const Configuration& configuration, ir::OozieWorkflowJob& copy) {
  ir::OozieApplication& application = copy.application;

  for (const auto& [name, value] :
       DefaultsKeeper(application.folder).enter("", configuration, configuration)) {
    if (!application.secrets.contains(name)) {
      application.properties[name] = value;
    }
  }
}

}  // namespace pwc::frontend::oozie
