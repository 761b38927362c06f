#include "runtime/workflow/bench.h"

#include <utility>

#include <fcntl.h>

#include "runtime/plan/shell_words.h"
#include "runtime/workflow/errors.h"

namespace pwc::workflow {

Bench::Bench(Host& host, const std::string& step, std::stop_token stop)
    : host_(host),
      stop_(std::move(stop)),
      log_(process::create_file(host.log_of(step), O_APPEND, 0666)),
      folder_(host.folder_of(step)) {}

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

void Bench::say(std::string_view line) {
  process::write_all(log_.number(), std::string(line) + (line.ends_with('\n') ? "" : "\n"));
}

void Bench::copy_to_log(const std::filesystem::path& file) {
  process::read_blocks(file,
                       [&](std::string_view block) { process::write_all(log_.number(), block); });
}

void Bench::announce(std::string command) {
  if (stop_.stop_requested()) {
    throw Stopped();
  }
  say("$ " + command);
  intend(std::move(command));
}

int Bench::run(const process::Command& command, process::Streams streams) {
  streams.output = streams.output < 0 ? log_.number() : streams.output;
  streams.errors = streams.errors < 0 ? log_.number() : streams.errors;
  return host_.run(command, streams, stop_);
}

process::HelperResult Bench::ask(const process::Command& command, std::string_view input) {
  announce(plan::quote_words(command.words));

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
