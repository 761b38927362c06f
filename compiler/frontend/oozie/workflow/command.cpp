#include "compiler/frontend/oozie/workflow/command.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "compiler/frontend/oozie/workflow/options.h"
#include "embedded/await_job_script.h"
#include "runtime/el/calls.h"

namespace pwc::frontend::oozie::workflow {

std::vector<std::string> Command::client(std::string_view name) const {
  const std::vector<plan::NamedCommand>& programs = loader_.context.settings.programs;
  const auto replaced = std::ranges::find(programs, name, &plan::NamedCommand::name);
  return replaced == programs.end() ? std::vector{std::string(name)} : replaced->words;
}

Command& Command::add_client(std::string_view name) {
  const std::vector<std::string> words = client(name);
  return add_all({words.begin(), words.end()});
}

bool Command::replaces_client(std::string_view name) const {
  return std::ranges::count(loader_.context.settings.programs, name, &plan::NamedCommand::name) > 0;
}

Command& Command::add(const ir::Text& word) {
  invocation.words.push_back(store(word));
  has_secret_word_ = has_secret_word_ || depends_on_secret(word, loader_.context.program);
  return *this;
}

Command& Command::add_all(const Words& words) {
  for (const ir::Text& word : words) {
    add(word);
  }
  return *this;
}

Command& Command::add_option(const char* option, const ir::Text& value) {
  return value == ir::Text() ? *this : add(option).add(value);
}

Command& Command::add_script(const char* name, std::string_view text) {
  add_file(plan::WorkFile::Kind::Content, name, ir::Text(std::string(text)));
  return add("sh").add(name);
}

Command& Command::add_submit_script(const char* name, std::string_view text) {
  add_file(plan::WorkFile::Kind::Content, "pwc-await-job.sh",
           ir::Text(std::string(embedded::await_job_script)));
  return add_script(name, text);
}

void Command::set_variable(const ir::Text& assignment) {
  invocation.environment.push_back(store(assignment));
  if (std::optional<Assignment> known = assignment_in(assignment)) {
    variables_[known->name] = std::move(known->value);
  }
}

ir::Text Command::variable(const std::string& name) const {
  if (const auto assigned = variables_.find(name); assigned != variables_.end()) {
    return assigned->second;
  }
  if (name == "PWD") {
    return std::string(working_folder);
  }

  // The runtime puts the working folder first on the search path.
  const ir::Text inherited =
      loader_.context.program.texts().call(pwc::el::Function::Variable, {name});
  return name == "PATH" ? ".:" + inherited : inherited;
}

void Command::add_file(plan::WorkFile::Kind kind, const ir::Text& name, plan::TextId source) {
  if (kind == plan::WorkFile::Kind::Library || !has_file(name)) {
    invocation.files.push_back({kind, store(name), source});
  }
}

void Command::add_file(plan::WorkFile::Kind kind, const ir::Text& name, const ir::Text& source) {
  add_file(kind, name, store(source));
}

bool Command::has_file(const ir::Text& name) const {
  loader_.budget.spend(cost::of_search(invocation.files.size()));
  return std::ranges::find(invocation.files, store(name), &plan::WorkFile::name) !=
         invocation.files.end();
}

}  // namespace pwc::frontend::oozie::workflow
