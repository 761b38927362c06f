#include "runtime/workflow/step_workspace.h"

#include <utility>

#include <fcntl.h>

#include "runtime/support/files.h"
#include "runtime/support/shell_words.h"
#include "runtime/workflow/errors.h"

namespace pwc::workflow {

StepWorkspace::StepWorkspace(AttemptContext& context, const std::string& step, std::stop_token stop)
    : context_(context),
      step_(step),
      stop_(std::move(stop)),
      log_path_(context.log_of(step)),
      folder_(context.folder_of(step)) {
  require_room();
}

StepWorkspace::~StepWorkspace() {
  if (has_folder_) {
    context_.redactor()->remove_files_with_secrets(folder_);
  }
}

const std::filesystem::path& StepWorkspace::folder() {
  if (!std::exchange(has_folder_, true)) {
    std::filesystem::remove_all(folder_);
    std::filesystem::create_directories(folder_);
  }
  return folder_;
}

void StepWorkspace::remove_folder() {
  std::error_code left_for_pruning;
  std::filesystem::remove_all(folder_, left_for_pruning);
}

void StepWorkspace::require_room() const {
  const std::filesystem::path logs = log_path_.parent_path();

  if (const std::error_code error = process::try_writing_in(logs);
      process::is_lack_of_room(error)) {
    throw DiskFull(logs, error);
  }
}

// The log is not kept open, since thousands of steps may be running.
process::LogWriter StepWorkspace::open_log() const {
  return {process::create_file(log_path_, O_APPEND, 0666), *context_.redactor()};
}

void StepWorkspace::close_log(process::LogWriter& writer) {
  writer.finish();
  context_.note_loss(writer.loss());
}

void StepWorkspace::log(std::string_view line) {
  process::LogWriter writer = open_log();
  writer.write(std::string(line) + (line.ends_with('\n') ? "" : "\n"));
  close_log(writer);
}

void StepWorkspace::copy_to_log(const std::filesystem::path& file) {
  process::LogWriter writer = open_log();
  support::read_blocks(file, [&](std::string_view block) { writer.write(block); });
  close_log(writer);
}

void StepWorkspace::log_command(std::string command) {
  if (stop_.stop_requested()) {
    throw Stopped();
  }
  log("$ " + command);
  set_command(std::move(command));
}

int StepWorkspace::run(const process::Command& command, process::Streams streams) {
  const process::Report report = context_.run(step_, command, streams, stop_);

  // Later steps must not get captured output with a part missing.
  if (report.stream_loss.bytes > 0) {
    throw DiskFull(folder_, {report.stream_loss.error, std::generic_category()});
  }
  if (report.status != 0) {
    require_room();
  }
  return report.status;
}

process::ToolResult StepWorkspace::capture(const process::Command& command,
                                           std::string_view input) {
  log_command(support::quote_words(command.words));

  const process::CapturedStreams captured(input);
  process::ToolResult result =
      captured.result(command.words.front(), run(command, captured.streams()));

  if (result.exit_code != 0 && !result.errors.empty()) {
    log(result.errors);
  }
  return result;
}

void StepWorkspace::run_or_fail(const char* code, const process::Command& command,
                                std::string_view input) {
  const process::ToolResult result = capture(command, input);
  if (result.exit_code != 0) {
    throw StepError(code, result.problem);
  }
}

}  // namespace pwc::workflow
