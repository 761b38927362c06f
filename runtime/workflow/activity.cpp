#include "runtime/workflow/activity.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "runtime/workflow/errors.h"

namespace pwc::workflow {
namespace {

bool is_on_files(const plan::Operation& operation) {
  return std::holds_alternative<plan::FileOperation>(operation);
}

// Each command is recorded. To repeat a `delete` of what a later `move` has filled would lose data.
void change_files_once(const plan::Activity& activity, store::StepRecord& step, bool was_cut_off,
                       Journal& journal, Renderer& renderer, Bench& bench) {
  std::string done;

  for (const plan::Operation& operation : activity.operations) {
    FileChange change = renderer.change(std::get<plan::FileOperation>(operation));
    done += describe(change) + "\n";

    if (!step.data.starts_with(done)) {
      change.is_repeated = std::exchange(was_cut_off, false);
      change_files(change, bench);
      step.data = done;
      journal.save(step);
    }
  }
  step.data.clear();
}

// Gives the captured output. Sets `cause` when a sub-workflow fails.
Properties perform(const plan::Activity& activity, const Setting& setting, Renderer& renderer,
                   Bench& bench, std::optional<store::StepRecord>& cause) {
  Properties captured;

  for (const plan::Operation& operation : activity.operations) {
    if (const auto* files = std::get_if<plan::FileOperation>(&operation)) {
      change_files(renderer.change(*files), bench);
    } else if (const auto* invocation = std::get_if<plan::Invocation>(&operation)) {
      captured.merge(invoke(*invocation, renderer, bench));
    } else if (const auto* mail = std::get_if<plan::Mail>(&operation)) {
      send_mail(*mail, renderer, bench);
    } else {
      const Ending ending =
          setting.run_sub_workflow(std::get<plan::SubWorkflow>(operation), renderer);
      if (!ending.has_succeeded) {
        cause = ending.cause;
        throw StepError("", ending.reason.empty() && cause ? cause->note : ending.reason);
      }
    }
  }
  return captured;
}

}  // namespace

std::optional<store::StepRecord> try_once(const plan::Activity& activity, store::StepRecord& step,
                                          const Setting& setting) {
  const bool was_cut_off = step.started && !step.finished;
  step = {.path = step.path,
          .failures = step.failures,
          .started = store::wall_time(),
          .data = step.data};
  setting.journal.save(step);

  const std::string& type = setting.host.plan().expressions.strings[activity.type];
  Bench bench(setting.host, step.path, setting.stop);
  bench.say(fmt::format("== {} ({}{})", step.path, type,
                        step.failures == 0 ? "" : fmt::format(", retry {}", step.failures)));
  std::optional<store::StepRecord> cause;

  try {
    Renderer renderer(bench, setting.facts, setting.secrets);
    if (std::ranges::all_of(activity.operations, is_on_files)) {
      change_files_once(activity, step, was_cut_off, setting.journal, renderer, bench);
    } else {
      step.data = format_properties(perform(activity, setting, renderer, bench, cause));
    }
    step.state = store::State::Succeeded;
    bench.remove_folder();
  } catch (const StepError& error) {
    // Oozie's launcher exits with 1 for any script that fails.
    fail_step(step, type == "shell" ? "1" : error.code(), error.what(), bench);
  } catch (const std::filesystem::filesystem_error& error) {
    fail_step(step, "FS014", error.what(), bench);
  } catch (const std::invalid_argument& error) {
    fail_step(step, "FS001", error.what(), bench);
  } catch (const plan::PlanError& error) {
    fail_step(step, expression_error, error.what(), bench);
  } catch (const Stopped&) {
    step.state = store::State::Waiting;
    step.note = "was stopped";
    setting.journal.save(step);
    throw;
  }

  step.finished = store::wall_time();
  return cause;
}

void fail_step(store::StepRecord& step, std::string code, std::string message, Bench& bench) {
  bench.say("== failed: " + message);
  step.state = store::State::Failed;
  step.code = std::move(code);
  step.note = std::move(message);
  step.command = bench.last_command();
}

}  // namespace pwc::workflow
