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

// The author wrote the command for the remote shell, but not the values that go into it.
ir::Text with_quoted_holes(const ir::Text& script, ir::Program& program) {
  ir::Text quoted;
  for (std::size_t index = 0; index < script.holes().size(); ++index) {
    const plan::Piece& piece = script.holes()[index].piece;
    const ir::Text hole = ir::Text().append_hole(piece);

    quoted.append_literal(script.literal_before(index));
    quoted.append(std::holds_alternative<plan::Call>(piece)
                      ? escaped(plan::Function::ShellWord, hole, program)
                      : hole);
  }
  return quoted.append_literal(script.literal_before(script.holes().size()));
}

// Oozie's users quote an `<arg>` to keep it whole.
ir::Text without_enclosing_quotes(const ir::Text& word) {
  const std::string_view head = word.literal_before(0);
  const std::string_view tail = word.literal_before(word.holes().size());
  const bool is_enclosed =
      word.literal().size() >= 2 && ((head.starts_with('"') && tail.ends_with('"')) ||
                                     (head.starts_with('\'') && tail.ends_with('\'')));
  return is_enclosed ? el::slice(word, 1, word.literal().size() - 1) : word;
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

void lower_ssh(Action& action) {
  Words arguments = split_words(join_words(action.texts("args"), " "), blanks, "\"'");
  for (const ir::Text& argument : action.texts("arg")) {
    arguments.push_back(without_enclosing_quotes(argument));
  }

  Words line{with_quoted_holes(action.text("command"), action.program)};
  for (const ir::Text& argument : action.without_secret_values(arguments)) {
    line.push_back(escaped(plan::Function::ShellWord, argument, action.program));
  }

  action.command.add_client("ssh").add_all({"-o", "BatchMode=yes", "-o", "ConnectTimeout=20", "--",
                                            action.text("host"), join_words(line, " ")});
  if (action.has("capture-output")) {
    action.command.invocation.capture = plan::Invocation::Capture::StandardOutput;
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

void lower_git(Action& action) {
  Command& command = action.command;

  if (action.has("key-path")) {
    command.add_file(plan::WorkFile::Kind::Copy, "git-key",
                     action.deployed(action.text("key-path")));
    command.set_variable("GIT_SSH_COMMAND=ssh -o BatchMode=yes -o IdentitiesOnly=yes -i git-key");
  }

  command.set_variable("GIT_TERMINAL_PROMPT=0");
  command.add_client("git").add("clone").add_option("--branch", action.text("branch"));
  command.add_all({"--", action.text("git-uri"), "repository"});
  command.add_file(plan::WorkFile::Kind::Result, "repository",
                   action.deployed(action.text("destination-uri")));
}

}  // namespace pwc::frontend::oozie::workflow
