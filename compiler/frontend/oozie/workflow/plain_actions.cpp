// The actions that need no cluster.

#include <absl/strings/ascii.h>

#include "compiler/frontend/oozie/el/symbolic.h"
#include "compiler/frontend/oozie/workflow/action_types.h"
#include "runtime/plan/calls.h"

namespace pwc::frontend::oozie::workflow {
namespace {

// `PATH=$PATH:bin` extends a variable. Any other `$` is text.
ir::Text with_former_value(const ir::Text& assignment, ir::Program& program) {
  const std::string& literal = assignment.literal();
  const std::string name = literal.substr(0, literal.find('='));
  const std::size_t begin = literal.find("$" + name, name.size());
  const std::size_t end = begin + 1 + name.size();

  if (name.empty() || begin == std::string::npos || absl::ascii_isalnum(literal[end]) ||
      literal[end] == '_') {
    return assignment;
  }

  const ir::Text former = program.texts().call(plan::Function::Variable, {name});
  return el::splice(assignment, begin, end, name == "PATH" ? ".:" + former : former);
}

}  // namespace

void lower_shell(Action& action) {
  Command& command = action.command;
  action.bring_files();
  action.bring_archives();
  action.bring_libraries(false);

  // Oozie runs every program by its name alone. A local path that the action does not bring stays.
  const ir::Text path = action.text("exec");
  const ir::Text name = cut_last(path, '/').second;
  const bool is_brought = command.has_file(name) || !scheme_of(path.literal()).empty();
  command.add(is_brought ? name : path)
      .add_all(action.without_secret_values(action.texts("argument")));

  if (!action.properties().empty()) {
    action.write_configuration("action.xml");
    command.set_variable("OOZIE_ACTION_CONF_XML=action.xml");
  }
  for (const ir::Text& assignment : action.texts("env-var")) {
    command.set_variable(with_former_value(assignment, action.program));
  }

  if (action.has("capture-output")) {
    command.invocation.capture = plan::Invocation::Capture::StandardOutput;
  }
}

void lower_java(Action& action) {
  Command& command = action.command;
  action.bring_files();
  action.bring_archives();
  action.bring_libraries();
  action.write_configuration("action.xml");

  command.add_client("java");
  for (const char* path : {"launcher/java-opts", "java-opts", "java-opt"}) {
    command.add_all(split_words(join_words(action.texts(path), " "), blanks, "\"'"));
  }

  // Programs put `file://` before this path, so it cannot be relative.
  command.add("-Doozie.action.conf.xml=/proc/self/cwd/action.xml");
  if (action.has("capture-output")) {
    command.add("-Doozie.action.output.properties=" + std::string(plan::Invocation::captured_file));
    command.invocation.capture = plan::Invocation::Capture::File;
  }

  const ir::Text& id = action.application.identity.id;
  command.add("-Doozie.job.id=" + id).add("-Doozie.action.id=" + id + "@" + action.step.node->name);
  command.add("-cp").add(".:*:" +
                         action.program.texts().call(plan::Function::Variable, {"CLASSPATH"}));
  command.add(action.text("main-class")).add_all(action.without_secret_values(action.texts("arg")));
}

}  // namespace pwc::frontend::oozie::workflow
