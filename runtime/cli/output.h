// What `pwc-run` prints, and how it words durations, tallies and failures.

#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runtime/process/job_files.h"
#include "runtime/process/json.h"
#include "runtime/scheduler/scheduler.h"
#include "runtime/terminal/output.h"

namespace pwc::run_cli {

using terminal::counted;

// A failure to write shows when the data is flushed. All but `print_raw` make their text printable.
void print_data(std::string_view text);
void print_raw(std::string_view bytes);

// Adds the line's end. A message that cannot be written is dropped, and the jobs go on.
void print_message(std::string_view line);

// "0.3s", "2m05s", "3h20m".
std::string format_duration(store::Duration duration);

// "10 runs: 7 succeeded, 1 failed, 2 waiting".
std::string format_tally(const scheduler::Tally& tally);

// Null for nothing, and for the empty text. Times are in UTC.
process::JsonValue json_time(std::optional<store::Time> time);
process::JsonValue json_text(const std::string& text);

// With each of its lines after the margin, and a line's end after the last.
std::string indented(std::string_view text, std::string_view margin);

// The path of the last attempt's log, and its host unless that is this one.
std::string log_place(const store::Record& record, const process::JobFiles& files);

// The command, the end of its output and the log's path. Empty if no command failed.
std::string failure_details(const store::Record& record, const process::JobFiles& files,
                            std::string_view margin = "  ");

}  // namespace pwc::run_cli
