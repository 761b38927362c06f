#include "runtime/cli/progress.h"

#include <algorithm>
#include <cstdlib>
#include <string_view>
#include <utility>

#include <fmt/core.h>
#include <unistd.h>

#include "runtime/cli/output.h"
#include "runtime/scheduler/reasons.h"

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

  process::read_blocks(log, [&](std::string_view block) {
    pending += block;
    const auto tail = pending.end() - std::min(std::ssize(pending), max_character_size);
    const auto cut = std::find_if(tail, pending.end(), may_go_on);

    print_data({pending.begin(), cut});
    pending.erase(pending.begin(), cut);
  });
  print_data(pending);
}

}  // namespace

ProgressPrinter::ProgressPrinter(const process::JobFiles& files, bool shows_output,
                                 scheduler::Clock* clock)
    : files_(files),
      shows_output_(shows_output),
      clock_(clock),
      is_terminal_(clock == nullptr && can_redraw()) {}

std::string ProgressPrinter::time_stamp() const {
  return clock_ == nullptr ? "" : scheduler::format_time(clock_->now(), time::Zone()) + " ";
}

void ProgressPrinter::announce(const std::string& text) {
  print_message(time_stamp() + text);
}

void ProgressPrinter::changed(const store::Record& record, State previous) {
  const store::Progress& progress = record.progress;

  if (progress.state == State::Running) {
    running_[record.row] = record.id;
    if (!is_terminal_) {
      events_.push_back(record.id + " started");
    }
  } else if (previous == State::Running) {
    running_.erase(record.row);
    report_end(record);
  } else if (progress.state != State::Waiting) {
    events_.push_back(record.id + " " + scheduler::describe_state(progress));
  } else if (!progress.note.empty()) {
    report_wait(record);
  }
}

void ProgressPrinter::report_end(const store::Record& record) {
  const store::Progress& progress = record.progress;

  if (shows_output_) {
    clear_line();
    for (const std::filesystem::path& log : process::with_step_logs(files_.log(record))) {
      print_log(log);
    }
    std::fflush(stdout);
  }

  std::string event = record.id + " ";
  if (progress.state == State::Succeeded && progress.note.empty()) {
    if (!is_terminal_ && progress.started && progress.finished) {
      events_.push_back(event + "succeeded in " +
                        format_duration(*progress.finished - *progress.started));
    }
    return;
  }

  if (progress.retry_at && progress.finished) {
    event += fmt::format("failed, and is tried again in {}: {}",
                         format_duration(*progress.retry_at - *progress.finished), progress.note);
  } else {
    event += progress.state == State::Waiting ? progress.note : scheduler::describe_state(progress);
  }
  events_.push_back(event + "\n" + failure_details(record, files_));
}

// A terminal is not flooded by a backfill that waits.
void ProgressPrinter::report_wait(const store::Record& record) {
  constexpr std::size_t max_waits_shown = 10;

  if (!is_terminal_ || ++waits_shown_ <= max_waits_shown) {
    events_.push_back(record.id + " " + record.progress.note);
  }
}

void ProgressPrinter::warned(const std::string& text) {
  clear_line();
  announce("warning: " + text);
}

void ProgressPrinter::update(const scheduler::Tally& tally) {
  std::string lines;
  for (const std::string& event : std::exchange(events_, {})) {
    const std::string margin = clock_ == nullptr ? fraction_done(tally) + " " : time_stamp();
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

  line = terminal::printable(line);
  std::ranges::replace(line, '\n', ' ');

  if (line != drawn_line_) {
    process::write_all(STDERR_FILENO,
                       fmt::format("{}{}{}{}", erase_line, wrapping_off, line, wrapping_on));
    drawn_line_ = std::move(line);
    drawn_at_ = now;
  }
}

void ProgressPrinter::clear_line() {
  if (!std::exchange(drawn_line_, "").empty()) {
    process::write_all(STDERR_FILENO, erase_line);
  }
}

}  // namespace pwc::run_cli
