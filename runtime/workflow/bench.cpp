#include "runtime/workflow/bench.h"

#include <optional>
#include <utility>

#include <fcntl.h>

#include "runtime/plan/shell_words.h"
#include "runtime/process/redacted_log.h"
#include "runtime/workflow/errors.h"

namespace pwc::workflow {

Bench::Bench(Host& host, const std::string& step, std::stop_token stop)
    : host_(host),
      stop_(std::move(stop)),
      log_path_(host.log_of(step)),
      log_(process::create_file(log_path_, O_APPEND, 0666)),
      folder_(host.folder_of(step)) {}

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

void Bench::say(std::string_view line) {
  process::write_all(log_.number(),
                     host_.redactor()->redact(line) + (line.ends_with('\n') ? "" : "\n"));
}

void Bench::copy_to_log(const std::filesystem::path& file) {
  const process::Redactor& redactor = *host_.redactor();
  std::string pending;

  process::read_blocks(file, [&](std::string_view block) {
    process::write_all(log_.number(), redactor.redact_start(pending.append(block)));
  });
  process::write_all(log_.number(), redactor.redact(pending));
}

void Bench::announce(std::string command) {
  if (stop_.stop_requested()) {
    throw Stopped();
  }
  say("$ " + command);
  intend(std::move(command));
}

int Bench::run(const process::Command& command, process::Streams streams) {
  std::optional<process::RedactedLog> redacted;
  if (host_.redactor()->has_secrets()) {
    redacted.emplace(log_path_, host_.redactor());
  }

  const int log = redacted ? redacted->number() : log_.number();
  streams.output = streams.output < 0 ? log : streams.output;
  streams.errors = streams.errors < 0 ? log : streams.errors;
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
