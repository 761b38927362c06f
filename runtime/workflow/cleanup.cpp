#include "runtime/workflow/cleanup.h"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string_view>

#include <absl/strings/match.h>
#include <fmt/core.h>

#include "runtime/plan/mounts.h"
#include "runtime/plan/schemes.h"
#include "runtime/process/clients.h"
#include "runtime/store/clocks.h"
#include "runtime/support/escapes.h"
#include "runtime/support/uri.h"
#include "runtime/workflow/errors.h"
#include "runtime/workflow/file_system.h"
#include "runtime/workflow/step_try.h"

namespace pwc::workflow {
namespace {

// No node can have this name.
constexpr const char* cleanup_step = ":cleanup";

// The step's `data` names the kind of cleanup with one of these.
constexpr auto cleanup_names = std::to_array<std::string_view>({"nothing", "", "data"});

Cleanup cleanup_of(const store::StepRecord& step) {
  const auto* name = std::ranges::find(cleanup_names, step.data);
  return name == cleanup_names.end() ? Cleanup::Flags
                                     : static_cast<Cleanup>(name - cleanup_names.begin());
}

process::Command client_call(const char* client, const std::vector<std::string>& arguments,
                             const StepWorkspace& workspace) {
  return process::client_command(process::program_words(workspace.context().plan(), client),
                                 arguments);
}

void remove_from_s3(const OldOutput& output, StepWorkspace& workspace) {
  const std::string key = support::normal_uri(output.uri);
  workspace.run_or_fail("FS005", client_call("aws", {"s3", "rm", key}, workspace));

  // Without the slash, the client would take every key that starts alike.
  if (!output.is_flag) {
    workspace.run_or_fail("FS005",
                          client_call("aws", {"s3", "rm", key + "/", "--recursive"}, workspace));
  }
}

void remove_from_gs(const OldOutput& output, StepWorkspace& workspace) {
  if (output.uri.find_first_of("*?[]") != std::string::npos) {
    throw std::invalid_argument(fmt::format("gcloud would take `{}` for a pattern", output.uri));
  }

  std::vector<std::string> arguments{"storage", "rm", support::normal_uri(output.uri)};
  if (!output.is_flag) {
    arguments.emplace_back("--recursive");
  }

  const process::ToolResult result = workspace.capture(client_call("gcloud", arguments, workspace));
  if (result.exit_code != 0 && !absl::StrContains(result.errors, "matched no objects")) {
    throw StepError("FS005", result.problem);
  }
}

// An object store is reached by the client that looks for its data, since the host may have no
// other. Where a probe looks, the host may have none, so one is called only if there is need.
void remove_output(const OldOutput& output, StepWorkspace& workspace) {
  const FileChange change{.kind = FileChange::Kind::Delete,
                          .path = support::glob_escaped(output.uri)};
  require_safe(change, workspace.context().mounts());

  std::optional<plan::DataClient> client;
  if (!plan::local_path(workspace.context().mounts(), output.uri)) {
    const std::string scheme = support::scheme_of(output.uri);

    if (process::find_command(workspace.context().plan().probes, scheme) == nullptr) {
      client = plan::client_of(scheme);
    } else if (!is_present(output.uri, workspace)) {
      return;
    }
  }

  if (client == plan::DataClient::S3) {
    remove_from_s3(output, workspace);
  } else if (client == plan::DataClient::Gs) {
    remove_from_gs(output, workspace);
  } else if (!output.is_flag) {
    change_files(change, workspace);
  } else if (!file_system_for(output.uri, workspace)->remove_file(output.uri)) {
    workspace.log(fmt::format("keeps {}: it is a folder, which holds data", output.uri));
  }
}

void remove_outputs(const el::RunFacts& facts, Cleanup cleanup, StepWorkspace& workspace) {
  const AttemptContext& context = workspace.context();

  for (const OldOutput& output :
       old_outputs(context.plan(), context.attempt().run, facts, context.mounts(), cleanup)) {
    if (output.why_it_stays.empty()) {
      remove_output(output, workspace);
    } else {
      workspace.log(fmt::format("keeps {}: {}", output.uri, output.why_it_stays));
    }
  }
}

}  // namespace

// A record counts for the workflow that begins in its attempt.
void request_cleanup(store::Store& store, const store::Record& run, Cleanup cleanup) {
  store.save_step(run.row,
                  {.path = cleanup_step,
                   .state = store::State::Waiting,
                   .attempt = run.progress.attempt + 1,
                   .data = std::string(cleanup_names.at(static_cast<std::size_t>(cleanup)))});
}

void reset_cleanup(store::Store& store, const store::Record& run) {
  const auto is_request = [&](const store::StepRecord& step) {
    return step.path == cleanup_step && step.attempt == run.progress.attempt + 1;
  };

  if (run.progress.is_requested && std::ranges::any_of(store.steps(run.row), is_request)) {
    request_cleanup(store, run, Cleanup::Flags);
  }
}

std::optional<store::StepRecord> pending_cleanup(AttemptContext& context, Journal& journal) {
  if (const std::optional<store::StepRecord> known = journal.find(cleanup_step, 0)) {
    return known->state == store::State::Succeeded ? std::nullopt : known;
  }

  const scheduler::Attempt& attempt = context.attempt();
  const auto& action = std::get<plan::Action>(context.plan().jobs[attempt.run.job].work);
  const store::Progress& progress = attempt.record.progress;

  // A flag that is there before the first attempt is not pwc's to take.
  const bool begins_rerun =
      progress.is_requested && progress.first_attempt > 1 && !journal.find("", 0);

  if (!begins_rerun || action.outputs.empty()) {
    return std::nullopt;
  }

  store::StepRecord step{.path = cleanup_step, .state = store::State::Waiting};
  journal.save(step);
  return step;
}

void clean_up(store::StepRecord& step, AttemptContext& context, const el::RunFacts& facts) {
  step = {.path = step.path,
          .state = store::State::Succeeded,
          .started = store::wall_time(),
          .data = step.data};

  StepWorkspace workspace(context, step.path, context.stop_token());
  workspace.log(fmt::format("== {} (the outputs of the earlier run)", step.path));

  try {
    remove_outputs(facts, cleanup_of(step), workspace);
  } catch (const MissingProgram& error) {
    fail_step(step, error.code(), error.what(), workspace);
    workspace.log("help: install it, or leave the outputs as they are with `rerun --keep-flags`");
  } catch (const StepError& error) {
    fail_step(step, error.code(), error.what(), workspace);
  } catch (const std::filesystem::filesystem_error& error) {
    fail_step(step, "FS014", error.what(), workspace);
  } catch (const std::invalid_argument& error) {
    fail_step(step, "FS005", error.what(), workspace);
  } catch (const el::EvaluationError& error) {
    fail_step(step, expression_error, error.what(), workspace);
  }

  step.finished = store::wall_time();
}

}  // namespace pwc::workflow
