// These actions run a program of the project's own.

#include <string>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "compiler/frontend/oozie/el/symbolic.h"
#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/workflow/action_types.h"
#include "compiler/frontend/oozie/workflow/client_configuration.h"
#include "compiler/frontend/oozie/workflow/launcher_settings.h"
#include "compiler/ir/without_holes.h"
#include "embedded/hadoop_settings_script.h"
#include "embedded/with_hadoop_script.h"
#include "runtime/plan/preparation.h"
#include "runtime/support/shell_words.h"
#include "runtime/support/uri.h"

namespace pwc::frontend::oozie::workflow {
namespace {

// `PATH=$PATH:bin` extends a variable. Any other `$` is text.
ir::Text with_former_value(const ir::Text& assignment, const Command& command) {
  const std::string& literal = ir::without_holes(assignment);
  const std::string name = literal.substr(0, literal.find('='));
  const std::size_t begin = literal.find("$" + name, name.size());
  const std::size_t end = begin + 1 + name.size();

  if (name.empty() || begin == std::string::npos || absl::ascii_isalnum(literal[end]) ||
      literal[end] == '_') {
    return assignment;
  }
  return el::splice(assignment, begin, end, command.variable(name));
}

// The path that is returned cannot be relative, since programs put it after `file://`.
std::string write_action_xml(Action& action) {
  if (const Setting* user = action.application.configuration.find("user.name")) {
    action.configuration().set_default({"user.name", user->value});
  }

  const ClientConfiguration configuration = stage_configuration(action);
  write_configuration(action, "action.xml", configuration.lower_files, configuration.top_layer());
  return fmt::format("{}/action.xml", working_folder);
}

// A program's own Hadoop clients never read `action.xml`, and would take the host's file system.
void stage_hadoop_settings(Action& action, const char* script) {
  write_configuration(action, "pwc-core-site.xml", {site_base},
                      {{std::string(file_system_property), action.file_system()}});
  action.write_file(script, std::string(embedded::hadoop_settings_script));
}

}  // namespace

void lower_shell(Action& action) {
  Command& command = action.command;
  const std::string action_xml = write_action_xml(action);
  action.stage_files();
  action.stage_archives();
  action.stage_libraries(false);
  extend_class_path(action, "CLASSPATH");

  // Oozie runs every program by its name alone. A local path that the action does not bring stays.
  const ir::Text path = action.text("exec");
  const ir::Text name = cut_last(path, '/').second;
  const bool is_brought = command.has_file(name) || support::is_uri(ir::without_holes(path));
  command.add(is_brought ? name : path).add_all(action.texts("argument"));

  for (const ir::Text& assignment : action.texts("env-var")) {
    command.set_variable(with_former_value(assignment, command));
  }
  command.set_variable("OOZIE_ACTION_CONF_XML=" + action_xml);

  // An action that names a folder of settings means the cluster that they describe.
  if (action.file_system() != ir::Text() && !command.sets_variable("HADOOP_CONF_DIR")) {
    stage_hadoop_settings(action, plan::preparation_script);
    command.set_variable(fmt::format("HADOOP_CONF_DIR={}/pwc-hadoop", working_folder));
  }

  constexpr std::string_view own_folder = "oozie.action.shell.setup.hadoop.conf.dir";
  if (action.configuration().is_true(own_folder)) {
    action
        .report(diagnostics::rules::not_honoured, action.configuration().find(own_folder)->location,
                "`HADOOP_CONF_DIR` gets no more of the action's configuration than its name node")
        .help("give Hadoop's clients `-conf \"$OOZIE_ACTION_CONF_XML\"`");
  }

  if (action.has("capture-output")) {
    command.invocation.capture = plan::Invocation::Capture::StandardOutput;
  }
}

void lower_java(Action& action) {
  Command& command = action.command;
  const std::string action_xml = write_action_xml(action);
  action.stage_files();
  action.stage_archives();
  action.stage_libraries();
  extend_class_path(action, "CLASSPATH");

  if (action.file_system() != ir::Text()) {
    stage_hadoop_settings(action, "pwc-hadoop-settings.sh");
    command.add_script("pwc-with-hadoop.sh", embedded::with_hadoop_script)
        .add(support::quote_words(command.client("hadoop")));
  }
  command.add_client("java").add_all(split_like_a_shell(java_options(action)));

  const ir::Text& id = action.application.identity.id;
  command.add("-Doozie.action.conf.xml=" + action_xml)
      .add("-Doozie.job.id=" + id)
      .add("-Doozie.launcher.job.id=" + id)
      .add("-Doozie.action.id=" + action.id());

  // A program may write these files whether or not anything reads them.
  command.add("-Doozie.action.output.properties=" + std::string(plan::Invocation::captured_file))
      .add("-Doozie.action.stats.properties=stats.properties")
      .add("-Doozie.action.externalChildIDs=externalChildIDs");

  command.add(action.text("main-class")).add_all(action.texts("arg"));
  if (action.has("capture-output")) {
    command.invocation.capture = plan::Invocation::Capture::File;
  }
}

}  // namespace pwc::frontend::oozie::workflow
