// A command puts together the call of a program.

#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/frontend/oozie/submission/document_loader.h"
#include "compiler/frontend/oozie/workflow/words.h"
#include "runtime/plan/workflow.h"

namespace pwc::frontend::oozie::workflow {

// This absolute path names a program's working folder, for as long as the program stays in it.
inline constexpr std::string_view working_folder = "/proc/self/cwd";

class Command {
 public:
  explicit Command(DocumentLoader& loader) : loader_(loader) {}

  // A client goes by its usual name, unless `[programs]` puts something in its place.
  std::vector<std::string> client(std::string_view name) const;
  Command& add_client(std::string_view name);

  bool replaces_client(std::string_view name) const;

  Command& add(const ir::Text& word);
  Command& add_all(const Words& words);

  // An option whose value is empty is left out.
  Command& add_option(const char* option, const ir::Text& value);

  // A script of pwc's own is laid, and the command gains `sh NAME`.
  Command& add_script(const char* name, std::string_view text);

  // A script that submits a job and waits for it is added likewise.
  Command& add_submit_script(const char* name, std::string_view text);

  void set_variable(const ir::Text& assignment);

  bool sets_variable(const std::string& name) const { return variables_.contains(name); }

  // The result is what the program would find in the variable, with the assignments so far.
  ir::Text variable(const std::string& name) const;

  bool has_secret_word() const { return has_secret_word_; }

  // Of two files with one name, the first stays.
  void add_file(plan::WorkFile::Kind kind, const ir::Text& name, plan::TextId source);
  void add_file(plan::WorkFile::Kind kind, const ir::Text& name, const ir::Text& source);

  bool has_file(const ir::Text& name) const;

  plan::Invocation invocation;

 private:
  plan::TextId store(const ir::Text& text) const {
    loader_.budget.spend(cost::operation + cost::of_text(text));
    return loader_.context.program.texts().store(text);
  }

  DocumentLoader& loader_;
  std::map<std::string, ir::Text> variables_;
  bool has_secret_word_ = false;
};

}  // namespace pwc::frontend::oozie::workflow
