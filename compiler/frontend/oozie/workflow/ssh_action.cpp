// The `<ssh>` action: a command on another host.

#include "compiler/frontend/oozie/el/symbolic.h"
#include "compiler/frontend/oozie/workflow/action_types.h"
#include "runtime/plan/calls.h"

namespace pwc::frontend::oozie::workflow {
namespace {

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

}  // namespace pwc::frontend::oozie::workflow
