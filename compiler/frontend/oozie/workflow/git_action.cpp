// The `<git>` action clones a repository, and puts the clone where the workflow wants it.

#include "compiler/frontend/oozie/workflow/action_types.h"
#include "compiler/frontend/oozie/workflow/changed_path.h"

namespace pwc::frontend::oozie::workflow {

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
                   changed_path(action.text("destination-uri"),
                                (*action.step.work)["destination-uri"].location, action));
}

}  // namespace pwc::frontend::oozie::workflow
