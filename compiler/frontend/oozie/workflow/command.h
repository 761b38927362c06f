// Puts together the call of a program.

#pragma once

#include <string_view>

#include "compiler/frontend/oozie/submission/session.h"
#include "compiler/frontend/oozie/workflow/words.h"
#include "runtime/plan/workflow.h"

namespace pwc::frontend::oozie::workflow {

class Command {
 public:
  explicit Command(Session& session) : session_(session) {}

  // The client of that usual name, or what `[programs]` puts in its place.
  Command& add_client(std::string_view name);

  Command& add(const ir::Text& word);
  Command& add_all(const Words& words);

  // Both, unless the value is empty.
  Command& add_option(const char* option, const ir::Text& value);

  // Starts the command with `sh NAME`, for a script that submits a job and waits for it.
  Command& add_submit_script(const char* name, std::string_view text);

  void set_variable(const ir::Text& assignment);

  // Of two with one name, the first stays.
  void add_file(plan::WorkFile::Kind kind, const ir::Text& name, plan::TextId source);
  void add_file(plan::WorkFile::Kind kind, const ir::Text& name, const ir::Text& source);

  bool has_file(const ir::Text& name) const;

  plan::Invocation invocation;

 private:
  plan::TextId store(const ir::Text& text) const {
    session_.budget.spend(cost::operation + cost::of_text(text));
    return session_.context.program.texts().store(text);
  }

  Session& session_;
};

}  // namespace pwc::frontend::oozie::workflow
