#include "runtime/cli/output.h"

#include <cstdio>

#include <fmt/core.h>
#include <unistd.h>

namespace pwc::run_cli {

void print_data(std::string_view text) {
  print_raw(terminal::printable(text));
}

void print_raw(std::string_view bytes) {
  std::fwrite(bytes.data(), 1, bytes.size(), stdout);
}

void print_message(std::string_view line) {
  std::fflush(stdout);
  process::write_all(STDERR_FILENO, terminal::printable(line) + (line.ends_with('\n') ? "" : "\n"));
}

std::string format_duration(store::Duration duration) {
  const std::int64_t seconds = std::chrono::floor<std::chrono::seconds>(duration).count();

  if (seconds < time::seconds_per_minute) {
    return fmt::format("{}.{}s", seconds, duration.count() % 1000 / 100);
  }
  if (seconds < time::seconds_per_hour) {
    return fmt::format("{}m{:02}s", seconds / 60, seconds % 60);
  }
  return fmt::format("{}h{:02}m", seconds / 3600, seconds % 3600 / 60);
}

std::string format_tally(const scheduler::Tally& tally) {
  using enum store::State;
  std::string text = counted(tally.total(), "run");
  const char* separator = ": ";

  for (const store::State state :
       {Succeeded, Failed, TimedOut, Discarded, Skipped, Suspended, Running, Waiting}) {
    if (tally[state] > 0) {
      text += fmt::format("{}{} {}", separator, tally[state], store::name_of(state));
      separator = ", ";
    }
  }
  return text;
}

process::JsonValue json_time(std::optional<store::Time> time) {
  return time ? process::JsonValue(scheduler::format_time(*time, time::Zone())) : nullptr;
}

process::JsonValue json_text(const std::string& text) {
  return text.empty() ? nullptr : process::JsonValue(text);
}

std::string indented(std::string_view text, std::string_view margin) {
  std::string lines;

  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    lines.append(margin).append(line).append("\n");
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  return lines;
}

std::string log_place(const store::Record& record, const process::JobFiles& files) {
  const std::string& host = record.progress.host;
  const bool is_here = host.empty() || host == process::host_name();
  return files.failure_log(record).string() + (is_here ? "" : " on the host " + host);
}

std::string failure_details(const store::Record& record, const process::JobFiles& files,
                            std::string_view margin) {
  if (record.progress.command.empty()) {
    return "";
  }

  std::string command = indented(record.progress.command, "  ");
  command.front() = '$';
  return indented(fmt::format("{}{}log: {}", command, indented(files.log_tail(record), "| "),
                              log_place(record, files)),
                  margin);
}

}  // namespace pwc::run_cli
