#include "compiler/frontend/oozie/workflow/launcher_settings.h"

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "compiler/frontend/oozie/el/symbolic.h"
#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/ir/masked_text.h"
#include "compiler/ir/without_holes.h"
#include "compiler/secrets/commands.h"

namespace pwc::frontend::oozie::workflow {
namespace {

// The launcher was a map task before Oozie 5, which still takes a task's properties for it.
constexpr auto task_environment_properties = std::to_array<std::string_view>(
    {"yarn.app.mapreduce.am.env", "mapreduce.map.env", "mapred.child.env"});

constexpr auto task_option_properties = std::to_array<std::string_view>(
    {"yarn.app.mapreduce.am.command-opts", "mapreduce.map.java.opts", "mapred.child.java.opts"});

bool runs_own_program(const Action& action) {
  return action.step.work->name == "shell" || action.step.work->name == "java";
}

const Property* launcher_property(Action& action, std::string_view name,
                                  std::span<const std::string_view> task_names) {
  const ActionConfiguration& configuration = action.configuration();
  const Property* found = configuration.find(fmt::format("{}{}", launcher_prefix, name));

  for (const std::string_view task_name : task_names) {
    if (found == nullptr) {
      found = configuration.find(fmt::format("{}{}", launcher_prefix, task_name));
    }
  }

  // Where the action starts tasks, the plain names are meant for those, on the cluster's hosts.
  for (const std::string_view task_name : task_names) {
    if (found == nullptr && runs_own_program(action)) {
      found = configuration.find(task_name);
    }
  }
  return found;
}

std::size_t end_of_variable_name(const std::string& bytes, std::size_t at) {
  while (absl::ascii_isalnum(bytes[at]) || bytes[at] == '_') {
    ++at;
  }
  return at;
}

// YARN starts a container with a shell, which fills in `$NAME` and `${NAME}`.
ir::Text with_variables(const ir::Text& text, const Command& command) {
  const ir::MaskedText masked(text);
  const std::string& bytes = masked.bytes();

  ir::Text filled;
  std::size_t done = 0;

  for (std::size_t sign = 0; (sign = bytes.find('$', sign)) != std::string::npos; ++sign) {
    const bool has_braces = bytes[sign + 1] == '{';
    const std::size_t begin = sign + (has_braces ? 2 : 1);
    const std::size_t end = end_of_variable_name(bytes, begin);
    const bool is_name = end > begin && !absl::ascii_isdigit(bytes[begin]);
    const bool is_escaped = sign > 0 && bytes[sign - 1] == '\\';

    if (is_name && !is_escaped && (!has_braces || bytes[end] == '}')) {
      filled.append(masked.slice(done, sign))
          .append(command.variable(bytes.substr(begin, end - begin)));
      done = end + (has_braces ? 1 : 0);
    }
  }
  return filled.append(masked.slice(done));
}

Words split_assignments(const ir::Text& text, std::string_view separators) {
  const ir::MaskedText masked(text);
  Words assignments;

  for (const std::string_view item : secrets::split_environment(masked.bytes(), separators)) {
    const std::size_t begin = item.data() - masked.bytes().data();
    assignments.push_back(el::trim(masked.slice(begin, begin + item.size())));
  }
  return assignments;
}

void set_launcher_variables(Action& action) {
  const Property* list = launcher_property(action, "env", task_environment_properties);
  if (list == nullptr) {
    return;
  }

  const bool is_oozies_own = list->name == fmt::format("{}env", launcher_prefix);
  for (const ir::Text& assignment :
       split_assignments(action.safe_value(*list), is_oozies_own ? ":" : ",:")) {
    if (const std::optional<Assignment> variable = assignment_in(assignment)) {
      const ir::Text value = with_variables(variable->value, action.command);
      action.command.set_variable(
          ir::Text(variable->name + "=") +
          action.safe_value({variable->name, value, list->location, list->sources}));
    } else {
      action.report(diagnostics::rules::not_honoured, list->location,
                    "the launcher's variables are ignored where they are not `NAME=VALUE`");
    }
  }
}

std::optional<Property> shared_library_list(Action& action) {
  const std::string name = "oozie.action.sharelib.for." + action.step.work->name;

  for (const std::string& candidate : {fmt::format("{}sharelib", launcher_prefix), name}) {
    if (const Property* property = action.configuration().find(candidate)) {
      return *property;
    }
  }

  const Setting* setting = action.application.configuration.find(name);
  return setting == nullptr ? std::nullopt
                            : std::optional(Property{name, setting->value, setting->location});
}

// A client comes with its own libraries and with Hive's. Any other name asks for another version
// of it, or for more jars.
void check_shared_libraries(Action& action, std::string_view client) {
  const std::optional<Property> list = shared_library_list(action);
  if (!list || action.command.replaces_client(client)) {
    return;
  }

  for (const ir::Text& library : shared_libraries(action)) {
    const std::string& name = ir::without_holes(library);
    const bool is_hives = name == "hive" || name == "hive2" || name == "hcatalog";

    if (name == action.step.work->name || name == "oozie" || name == "mapreduce-streaming" ||
        (is_hives && !runs_own_program(action))) {
      continue;
    }

    action
        .report(diagnostics::rules::not_honoured, list->location,
                fmt::format("the Oozie server's shared library `{}` is not used", name))
        .help(runs_own_program(action)
                  ? "name the folder of its jars in `oozie.libpath`"
                  : fmt::format("name the `{}` that takes its place under `[programs]` in pwc.toml",
                                client));
  }
}

}  // namespace

void apply_launcher_settings(Action& action, std::string_view client) {
  set_launcher_variables(action);
  check_shared_libraries(action, client);

  const ActionConfiguration& configuration = action.configuration();
  if (const Property* main_class =
          configuration.find(fmt::format("{}action.main.class", launcher_prefix))) {
    action
        .report(diagnostics::rules::not_honoured, main_class->location,
                fmt::format("the launcher's main class `{}` is not called",
                            ir::without_holes(main_class->value)))
        .help(
            "to leave this workflow to Oozie, add it to `hand_over` under `[workflows]` in "
            "pwc.toml");
  }
}

ir::Text java_options(Action& action) {
  Words options = action.texts("java-opts");
  const Words single = action.texts("java-opt");
  options.insert(options.end(), single.begin(), single.end());

  const Property* launchers = launcher_property(action, "javaopts", task_option_properties);
  if (options.empty() && launchers != nullptr) {
    options.push_back(action.safe_value(*launchers));
  }
  return with_variables(join_words(options, " "), action.command);
}

void pass_java_options(Action& action, const char* variable) {
  const ir::Text options = java_options(action);
  if (options == ir::Text()) {
    return;
  }

  action.command.set_variable(ir::Text(variable) + "=" + action.command.variable(variable) + " " +
                              options);
  if (depends_on_secret(options, action.program)) {
    action.report_secret_in_arguments();
  }
}

Words shared_libraries(Action& action) {
  const std::optional<Property> list = shared_library_list(action);
  return list ? split_words(list->value, ", \n") : Words();
}

}  // namespace pwc::frontend::oozie::workflow
