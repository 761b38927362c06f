#include "runtime/workflow/file_system.h"

#include <stdexcept>

#include <fmt/core.h>

#include "runtime/plan/mounts.h"
#include "runtime/plan/schemes.h"
#include "runtime/process/clients.h"
#include "runtime/support/escapes.h"
#include "runtime/workflow/errors.h"

namespace pwc::workflow {
namespace {

std::string answer_about(el::Function function, const std::string& uri, StepWorkspace& workspace) {
  if (uri.empty()) {
    throw std::invalid_argument("the path is empty");
  }
  if (function == el::Function::Exists) {
    return is_present(uri, workspace) ? "true" : "false";
  }

  const std::unique_ptr<FileSystem> files = file_system_for(uri, workspace);
  const std::optional<FileStatus> status = files->status(uri);
  const bool is_folder = status && status->is_folder;

  switch (function) {
    case el::Function::IsFolder:
      return is_folder ? "true" : "false";
    case el::Function::FolderSize:
      return std::to_string(is_folder ? files->folder_size(uri) : -1);
    case el::Function::FileSize:
      return std::to_string(status ? status->size : -1);
    default:
      // On HDFS a folder has no blocks.
      return !status ? "-1" : std::to_string(is_folder ? 0 : files->block_size(uri));
  }
}

[[noreturn]] void fail_to_look(const std::string& uri, const std::exception& error) {
  throw el::CallError(fmt::format("cannot look at `{}`: {}", uri, error.what()));
}

}  // namespace

std::unique_ptr<FileSystem> file_system_for(const std::string& uri, StepWorkspace& workspace,
                                            const ClientSettings& client) {
  if (plan::local_path(workspace.context().mounts(), uri)) {
    return local_files(workspace);
  }
  if (support::scheme_of(uri) == "hcat") {
    throw StepError("FS001",
                    fmt::format("`{}` is a table, which can only be looked for or deleted", uri));
  }
  return hadoop_files(workspace, client);
}

bool is_present(const std::string& uri, StepWorkspace& workspace) {
  const plan::Plan& plan = workspace.context().plan();
  const std::string scheme = support::scheme_of(uri);

  // Only Hadoop's shell can match a pattern.
  const bool has_client =
      scheme == "hcat" || (plan::client_of(scheme) && support::glob_escaped(uri) == uri);
  const bool is_probed = has_client || process::find_command(plan.probes, scheme) != nullptr;

  if (!is_probed || plan::local_path(workspace.context().mounts(), uri)) {
    return file_system_for(uri, workspace)->has_match(uri);
  }

  process::Inquiry inquiry = process::inquire(plan, {uri});
  while (inquiry.answers.empty()) {
    const process::Query query = inquiry.queries.front();
    inquiry = query.read(workspace.capture(query.command));
  }

  using Kind = scheduler::ProbeResult::Kind;
  const scheduler::ProbeResult& probe_result = inquiry.answers.front().probe_result;
  if (probe_result.kind != Kind::Present && probe_result.kind != Kind::Missing) {
    throw StepError("FS001", probe_result.error);
  }
  return probe_result.kind == Kind::Present;
}

std::string inspect_path(el::Function function, const std::string& uri, StepWorkspace& workspace) {
  try {
    return answer_about(function, uri, workspace);
  } catch (const StepError& error) {
    fail_to_look(uri, error);
  } catch (const std::filesystem::filesystem_error& error) {
    fail_to_look(uri, error);
  } catch (const std::invalid_argument& error) {
    fail_to_look(uri, error);
  }
}

}  // namespace pwc::workflow
