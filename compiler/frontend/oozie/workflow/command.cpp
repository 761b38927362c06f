#include "compiler/frontend/oozie/workflow/command.h"

#include <algorithm>

#include "embedded/await_job_script.h"

namespace pwc::frontend::oozie::workflow {

Command& Command::add_client(std::string_view name) {
  const std::vector<plan::NamedCommand>& programs = session_.context.settings.programs;
  const auto replaced = std::ranges::find(programs, name, &plan::NamedCommand::name);

  if (replaced == programs.end()) {
    return add(std::string(name));
  }
  return add_all({replaced->words.begin(), replaced->words.end()});
}

Command& Command::add(const ir::Text& word) {
  invocation.words.push_back(store(word));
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

Command& Command::add_submit_script(const char* name, std::string_view text) {
  add_file(plan::WorkFile::Kind::Content, name, ir::Text(std::string(text)));
  add_file(plan::WorkFile::Kind::Content, "await-job.sh",
           ir::Text(std::string(embedded::await_job_script)));
  return add("sh").add(name);
}

void Command::set_variable(const ir::Text& assignment) {
  invocation.environment.push_back(store(assignment));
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
  session_.budget.spend(cost::of_search(invocation.files.size()));
  return std::ranges::find(invocation.files, store(name), &plan::WorkFile::name) !=
         invocation.files.end();
}

}  // namespace pwc::frontend::oozie::workflow
