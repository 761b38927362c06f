#include "runtime/workflow/step_try.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "runtime/store/clocks.h"
#include "runtime/workflow/error_codes.h"
#include "runtime/workflow/errors.h"

namespace pwc::workflow {
namespace {

bool is_on_files(const plan::Operation& operation) {
  return std::holds_alternative<plan::FileOperation>(operation);
}

// Each command is recorded. To repeat a `delete` of what a later `move` has filled would lose data.
void change_files_once(const plan::Activity& activity, store::StepRecord& step, bool was_cut_off,
                       Journal& journal, Renderer& renderer, StepWorkspace& workspace) {
  std::string done;

  for (const plan::Operation& operation : activity.operations) {
    FileChange change = renderer.change(std::get<plan::FileOperation>(operation));
    done += describe(change) + "\n";

    if (!step.data.starts_with(done)) {
      change.is_repeated = std::exchange(was_cut_off, false);
      change_files(change, workspace);
      step.data = done;
      journal.save(step);
    }
  }
  step.data.clear();
}

// Oozie's launcher does these, and has one code for all that goes wrong in it.
void prepare_files(const FileChange& change, StepWorkspace& workspace) {
  try {
    change_files(change, workspace);
  } catch (const StepError& error) {
    throw StepError(launcher_error, error.what());
  }
}

// A sub-workflow that fails sets `cause`, and leaves in the step's data how it has ended.
void call_sub_workflow(const plan::SubWorkflow& call, store::StepRecord& step,
                       const EnclosingWorkflow& enclosing, Renderer& renderer,
                       std::optional<store::StepRecord>& cause) {
  const Ending ending = enclosing.run_sub_workflow(call, renderer);

  if (!ending.has_succeeded) {
    cause = ending.cause;
    step.data = ending.is_killed ? "KILLED" : "FAILED";
    throw StepError(call.is_too_deep ? "SUBWF001" : "",
                    ending.reason.empty() && cause ? cause->note : ending.reason);
  }
}

bool has_filled(const std::filesystem::path& folder,
                const std::filesystem::filesystem_error& error) {
  const std::filesystem::path& written = error.path2().empty() ? error.path1() : error.path2();
  return process::is_lack_of_room(error.code()) && written.native().starts_with(folder.native());
}

// The result is the captured output.
support::Properties perform(const plan::Activity& activity, store::StepRecord& step,
                            const EnclosingWorkflow& enclosing, Renderer& renderer,
                            StepWorkspace& workspace, std::optional<store::StepRecord>& cause) {
  support::Properties captured;

  for (const plan::Operation& operation : activity.operations) {
    if (const auto* files = std::get_if<plan::FileOperation>(&operation)) {
      prepare_files(renderer.change(*files), workspace);
    } else if (const auto* invocation = std::get_if<plan::Invocation>(&operation)) {
      captured.merge(invoke(*invocation, renderer, workspace));
    } else if (const auto* mail = std::get_if<plan::Mail>(&operation)) {
      send_mail(*mail, renderer, workspace);
    } else {
      call_sub_workflow(std::get<plan::SubWorkflow>(operation), step, enclosing, renderer, cause);
    }
  }
  return captured;
}

}  // namespace

std::optional<store::StepRecord> try_once(const plan::Activity& activity, store::StepRecord& step,
                                          const EnclosingWorkflow& enclosing) {
  const bool was_cut_off = step.started && !step.finished;
  step = {.path = step.path,
          .failures = step.failures,
          .started = store::wall_time(),
          .data = step.data};
  enclosing.journal.save(step);

  const std::string& type = enclosing.context.plan().expressions.strings[activity.type];
  StepWorkspace workspace(enclosing.context, step.path, enclosing.stop);
  workspace.log(fmt::format("== {} ({}{})", step.path, type,
                            step.failures == 0 ? "" : fmt::format(", retry {}", step.failures)));
  std::optional<store::StepRecord> cause;

  try {
    Renderer renderer(workspace, enclosing.facts, enclosing.secrets);
    if (std::ranges::all_of(activity.operations, is_on_files)) {
      change_files_once(activity, step, was_cut_off, enclosing.journal, renderer, workspace);
    } else {
      step.data = support::format_properties(
          perform(activity, step, enclosing, renderer, workspace, cause));
    }
    step.state = store::State::Succeeded;
    workspace.remove_folder();
  } catch (const ProgramFailed& error) {
    fail_step(step, exit_error_code(type, error.status()), error.what(), workspace);
  } catch (const StepError& error) {
    fail_step(step, error.code(), error.what(), workspace);
  } catch (const std::filesystem::filesystem_error& error) {
    if (has_filled(workspace.folder_path(), error)) {
      throw DiskFull(workspace.folder_path(), error.code());
    }
    fail_step(step, launcher_error, error.what(), workspace);
  } catch (const std::invalid_argument& error) {
    fail_step(step, launcher_error, error.what(), workspace);
  } catch (const el::EvaluationError& error) {
    fail_step(step, expression_error, error.what(), workspace);
  } catch (const Stopped&) {
    step.state = store::State::Waiting;
    step.note = "was stopped";
    enclosing.journal.save(step);
    throw;
  }

  // A retry must not run beside what this try has started.
  if (step.state == store::State::Failed) {
    enclosing.context.end_processes_of(step.path);
  }

  step.finished = store::wall_time();
  return cause;
}

void fail_step(store::StepRecord& step, std::string code, std::string message,
               StepWorkspace& workspace) {
  workspace.log("== failed: " + message);
  step.state = store::State::Failed;
  step.code = std::move(code);
  step.note = std::move(message);
  step.command = workspace.last_command();
}

}  // namespace pwc::workflow
