#include "runtime/cli/progress.h"

#include <algorithm>
#include <cstdlib>
#include <string_view>
#include <utility>

#include <fmt/core.h>
#include <unistd.h>

#include "runtime/cli/errors.h"
#include "runtime/cli/output.h"
#include "runtime/report/wording.h"
#include "runtime/store/clocks.h"
#include "runtime/support/files.h"

namespace pwc::run_cli {
namespace {

using store::State;

constexpr std::string_view erase_line = "\r\033[K";

// With wrapping off, the terminal itself cuts a line that is too long.
constexpr std::string_view wrapping_off = "\033[?7l";
constexpr std::string_view wrapping_on = "\033[?7h";

bool can_redraw() {
  const char* type = std::getenv("TERM");
  return ::isatty(STDERR_FILENO) != 0 && (type == nullptr || std::string_view(type) != "dumb");
}

std::string fraction_done(const scheduler::Tally& tally) {
  const std::int64_t done = tally.total() - tally[State::Waiting] - tally[State::Running];
  return fmt::format("[{}/{}]", done, tally.total());
}

// A block may end within a character, or between a CR and its LF.
void print_log(const std::filesystem::path& log) {
  constexpr std::ptrdiff_t max_character_size = 4;
  const auto may_go_on = [](unsigned char byte) { return byte >= 0xc0 || byte == '\r'; };
  std::string pending;

  support::read_blocks(log, [&](std::string_view block) {
    pending += block;
    const auto tail = pending.end() - std::min(std::ssize(pending), max_character_size);
    const auto cut = std::find_if(tail, pending.end(), may_go_on);

    print_data({pending.begin(), cut});
    pending.erase(pending.begin(), cut);
  });
  print_data(pending);
}

}  // namespace

ProgressPrinter::ProgressPrinter(Style style, bool shows_output)
    : style_(style),
      shows_output_(shows_output),
      is_terminal_(style != Style::Log && can_redraw()) {}

std::string ProgressPrinter::time_stamp() const {
  return style_ == Style::Log ? scheduler::format_time(store::wall_time(), time::Zone()) + " " : "";
}

void ProgressPrinter::announce(const std::string& text) {
  clear_line();
  print_message(time_stamp() + text);
}

void ProgressPrinter::registered(const scheduler::Registration& registration) {
  for (const std::string& message : report::messages_on(registration)) {
    announce(message);
  }
}

void ProgressPrinter::assumed(const operations::Assumptions& assumptions) {
  for (const std::string& message : report::messages_on(assumptions)) {
    announce(message);
  }
}

void ProgressPrinter::interrupted() {
  warned("interrupted: stopping the jobs; interrupt again to kill them");
}

void ProgressPrinter::tick_failed(operations::FailedTick tick, const std::exception& error) {
  switch (tick) {
    case operations::FailedTick::Polling:
      return warned("cannot take on more runs for now: " + describe_error(error));
    case operations::FailedTick::Following:
      return warned("cannot follow the plan for now: " + describe_error(error));
    case operations::FailedTick::Replacing:
      return warned("starting nothing more, since the plan has been replaced, and " +
                    describe_error(error));
  }
}

void ProgressPrinter::changed(const store::Record& record, State previous,
                              const process::JobFiles& files) {
  const store::Progress& progress = record.progress;

  if (progress.state == State::Running) {
    running_[record.row] = record.id;
    if (!is_terminal_) {
      events_.push_back(record.id + " started");
    }
  } else if (previous == State::Running) {
    running_.erase(record.row);
    report_end(record, files);
  } else if (progress.state != State::Waiting) {
    events_.push_back(record.id + " " + report::describe_state(progress));
  } else if (!progress.note.empty()) {
    report_wait(record);
  }
}

void ProgressPrinter::report_end(const store::Record& record, const process::JobFiles& files) {
  const store::Progress& progress = record.progress;

  if (shows_output_) {
    clear_line();
    for (const process::Log& log : process::log_files(files.log(record))) {
      print_log(log.file);
    }
    std::fflush(stdout);
  }

  std::string event = record.id + " ";
  if (progress.state == State::Succeeded && progress.note.empty()) {
    if (!is_terminal_ && progress.started && progress.finished) {
      events_.push_back(event + "succeeded in " +
                        report::format_duration(*progress.finished - *progress.started));
    }
    return;
  }

  if (progress.retry_at && progress.finished) {
    event += fmt::format("failed, and is tried again in {}: {}",
                         report::format_duration(*progress.retry_at - *progress.finished),
                         progress.note);
  } else {
    event += progress.state == State::Waiting ? progress.note : report::describe_state(progress);
  }
  events_.push_back(event + "\n" +
                    report::format_failure(operations::own_failed_command(record, files), "  "));
}

// A terminal is not flooded by a backfill that waits.
void ProgressPrinter::report_wait(const store::Record& record) {
  constexpr std::size_t max_waits_shown = 10;

  if (!is_terminal_ || ++waits_shown_ <= max_waits_shown) {
    events_.push_back(record.id + " " + record.progress.note);
  }
}

void ProgressPrinter::warned(const std::string& text) {
  announce("warning: " + text);
}

void ProgressPrinter::stepped(const scheduler::Tally& tally) {
  std::string lines;
  for (const std::string& event : std::exchange(events_, {})) {
    const std::string margin = style_ == Style::Log ? time_stamp() : fraction_done(tally) + " ";
    lines += fmt::format("{}{}{}", margin, event, event.ends_with('\n') ? "" : "\n");
  }

  if (!lines.empty()) {
    clear_line();
    print_message(lines);
  }
  if (is_terminal_) {
    draw_line(tally);
  }
}

void ProgressPrinter::draw_line(const scheduler::Tally& tally) {
  constexpr std::chrono::milliseconds redraw_interval(50);
  const auto now = std::chrono::steady_clock::now();
  if (!drawn_line_.empty() && now - drawn_at_ < redraw_interval) {
    return;
  }

  std::string line = fraction_done(tally);
  if (const std::int64_t failed = tally[State::Failed] + tally[State::TimedOut]; failed > 0) {
    line += fmt::format(" {} failed,", failed);
  }

  if (running_.empty()) {
    line += fmt::format(" {} waiting", tally[State::Waiting] + tally[State::Running]);
  } else {
    line += fmt::format(" {} running: {}", running_.size(), running_.begin()->second);
  }

  line = support::printable(line);
  std::ranges::replace(line, '\n', ' ');

  if (line != drawn_line_) {
    support::write_all(STDERR_FILENO,
                       fmt::format("{}{}{}{}", erase_line, wrapping_off, line, wrapping_on));
    drawn_line_ = std::move(line);
    drawn_at_ = now;
  }
}

void ProgressPrinter::clear_line() {
  if (!std::exchange(drawn_line_, "").empty()) {
    support::write_all(STDERR_FILENO, erase_line);
  }
}

}  // namespace pwc::run_cli
