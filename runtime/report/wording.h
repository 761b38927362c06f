// These put into words what several commands and views show.

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/operations/logs.h"
#include "runtime/operations/steps.h"
#include "runtime/operations/waits.h"
#include "runtime/scheduler/registrar.h"
#include "runtime/scheduler/scheduler.h"

namespace pwc::report {

// This gives "0.3s", "2m05s" or "3h20m".
std::string format_duration(store::Duration duration);

// This gives "10 runs: 7 succeeded, 1 failed, 2 waiting".
std::string format_tally(const scheduler::Tally& tally);

// Each step has a line, after the margin.
std::string format_steps(const std::vector<operations::Step>& steps, std::string_view margin);
std::string note_of(const operations::Step& step);

std::string format_location(const operations::LogLocation& log);

// The first says that a tail is read, or why nothing can be, and is empty if the files are here.
// The second is for a log that was not found.
std::string describe_source(const operations::AttemptLog& log);
std::string describe_lack(const operations::AttemptLog& log, const std::string& step);

// This shows the command, the end of its output and the log's path, or nothing if there is none.
std::string format_failure(const std::optional<operations::FailedCommand>& failure,
                           std::string_view margin);

// These follow a run's id, as "failed: exited with status 3" does.
std::string describe_state(store::State state, const std::string& note);
std::string describe_state(const store::Progress& progress);
std::string describe(const operations::UnmetNeed& need);
std::string describe(const operations::TimeWait& wait);
std::string describe(const operations::RecordedNote& note);
std::string describe(const operations::PausedJob& paused);
std::string describe(const scheduler::PoolUse& pool);
std::string describe(const operations::ExemptRun& run);

// The result is a word for the shell, with a regular expression that matches only this name.
std::string exact_pattern(const std::string& name);

std::string how_to_resume(const operations::PausedJob& paused, const std::string& store_option);

std::string describe_orphan(operations::Orphan orphan);
std::string describe_expiry(time::Day last_date);

// These give whole lines, which begin with `note:`, `warning:` or `help:`.
std::vector<std::string> messages_on(const scheduler::Registration& registration);
std::vector<std::string> messages_on(const operations::Assumptions& assumptions);
std::vector<std::string> messages_on(const operations::Waits& waits,
                                     const std::string& store_option);

}  // namespace pwc::report
