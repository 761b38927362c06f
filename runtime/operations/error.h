#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace pwc::operations {

// The message says what is wrong. It names no command or option, since each front has its own.
class Error : public std::runtime_error {
 public:
  enum class Kind : std::uint8_t {
    // The request is wrong in itself.
    BadFilter,
    BadTime,
    BadSince,
    BadState,
    BadJobList,
    NothingToKeep,

    // What the request names is not there.
    NoStore,
    NoSuchRun,
    NoSuchProject,
    NoRunsSelected,
    DatesNotCompiled,

    // A run cannot be changed, so none has been.
    RunIsRunning,
    RunHasChanged,
    RunIsOrphan,
    NothingToResume,
    OutputsUnknown,

    // The operation has ended before its work was done.
    Interrupted,
    SchedulerGaveUp
  };

  Error(Kind kind, const std::string& message, std::string run = "",
        std::vector<std::string> similar_runs = {})
      : std::runtime_error(message),
        kind(kind),
        run(std::move(run)),
        similar_runs(std::move(similar_runs)) {}

  Kind kind;

  // These are ids. `run` is empty unless the error is about one run.
  std::string run;
  std::vector<std::string> similar_runs;
};

}  // namespace pwc::operations
