#include "runtime/workflow/bench.h"

#include <utility>

#include <fcntl.h>

#include "runtime/support/shell_words.h"
#include "runtime/workflow/errors.h"

namespace pwc::workflow {

Bench::Bench(Host& host, const std::string& step, std::stop_token stop)
    : host_(host),
      step_(step),
      stop_(std::move(stop)),
      log_path_(host.log_of(step)),
      folder_(host.folder_of(step)) {
  require_room();
}

Bench::~Bench() {
  if (has_folder_) {
    host_.redactor()->remove_files_with_secrets(folder_);
  }
}

const std::filesystem::path& Bench::folder() {
  if (!std::exchange(has_folder_, true)) {
    std::filesystem::remove_all(folder_);
    std::filesystem::create_directories(folder_);
  }
  return folder_;
}

void Bench::remove_folder() {
  std::error_code left_for_pruning;
  std::filesystem::remove_all(folder_, left_for_pruning);
}

void Bench::require_room() const {
  const std::filesystem::path logs = log_path_.parent_path();

  if (const std::error_code error = process::try_writing_in(logs);
      process::is_lack_of_room(error)) {
    throw DiskFull(logs, error);
  }
}

// It is not kept open, since thousands of steps may be running.
process::LogWriter Bench::open_log() const {
  return {process::create_file(log_path_, O_APPEND, 0666), *host_.redactor()};
}

void Bench::close_log(process::LogWriter& log) {
  log.finish();
  host_.note_loss(log.loss());
}

void Bench::say(std::string_view line) {
  process::LogWriter log = open_log();
  log.write(std::string(line) + (line.ends_with('\n') ? "" : "\n"));
  close_log(log);
}

void Bench::copy_to_log(const std::filesystem::path& file) {
  process::LogWriter log = open_log();
  process::read_blocks(file, [&](std::string_view block) { log.write(block); });
  close_log(log);
}

void Bench::announce(std::string command) {
  if (stop_.stop_requested()) {
    throw Stopped();
  }
  say("$ " + command);
  intend(std::move(command));
}

int Bench::run(const process::Command& command, process::Streams streams) {
  const process::Report report = host_.run(step_, command, streams, stop_);

  // Later steps must not get captured output with a part missing.
  if (report.stream_loss.bytes > 0) {
    throw DiskFull(folder_, {report.stream_loss.error, std::generic_category()});
  }
  if (report.status != 0) {
    require_room();
  }
  return report.status;
}

process::HelperResult Bench::ask(const process::Command& command, std::string_view input) {
  announce(support::quote_words(command.words));

  const process::Conversation conversation(input);
  process::HelperResult result =
      conversation.result(command.words.front(), run(command, conversation.streams()));

  if (result.exit_code != 0 && !result.errors.empty()) {
    say(result.errors);
  }
  return result;
}

void Bench::demand(const char* code, const process::Command& command, std::string_view input) {
  const process::HelperResult result = ask(command, input);
  if (result.exit_code != 0) {
    throw StepError(code, result.problem);
  }
}

}  // namespace pwc::workflow
