// These carry out a step's operations, but for a sub-workflow. Each throws StepError if it fails.

#pragma once

#include <string>

#include "runtime/el/calls.h"
#include "runtime/support/properties.h"
#include "runtime/workflow/file_change.h"
#include "runtime/workflow/step_workspace.h"

namespace pwc::workflow {

// A renderer serves one try of a step. What it learns of a path holds for all the texts of that
// try.
class Renderer {
 public:
  // `secrets` are the real values of those of the facts' arguments that hide one.
  Renderer(StepWorkspace& workspace, el::RunFacts facts, support::Properties secrets);
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;

  // A shown text is fit for a log or the store: a secret stands as its name.
  std::string shown(plan::TextId text);

  std::string real(plan::TextId text);
  FileChange change(const plan::FileOperation& operation);

 private:
  const plan::Expressions& expressions_;
  el::RunFacts shown_facts_;
  el::RunFacts real_facts_;
  plan::Moment moment_;
  std::map<std::pair<el::Function, std::string>, std::string> answers_;
};

void change_files(const FileChange& change, StepWorkspace& workspace);

// The result is the captured output.
support::Properties invoke(const plan::Invocation& invocation, Renderer& renderer,
                           StepWorkspace& workspace);

void send_mail(const plan::Mail& mail, Renderer& renderer, StepWorkspace& workspace);

// The list has commas between its items, and each item is trimmed.
std::vector<std::string> split_list(const std::string& list);

}  // namespace pwc::workflow
