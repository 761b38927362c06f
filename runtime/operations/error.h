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
    EmptySelection,
    BadJobPattern,
    BadProduct,
    SeveralPlans,

    // What the request names is not there.
    NoStore,
    NoSuchRun,
    NoSuchJob,
    NoSuchProduct,
    NoSuchProject,
    NoRunsSelected,
    DatesNotCompiled,
    NoChannel,

    // A run cannot be changed, so none has been.
    RunIsRunning,
    RunHasChanged,
    NotAsShown,
    RunIsOrphan,
    NothingToResume,
    OutputsUnknown,
    TooManyRuns,

    // The operation has ended before its work was done.
    Interrupted,
    SchedulerGaveUp
  };

  Error(Kind kind, const std::string& message, std::string run = "",
        std::vector<std::string> similar = {})
      : std::runtime_error(message), kind(kind), run(std::move(run)), similar(std::move(similar)) {}

  Kind kind;

  // This is an id, and is empty unless the error is about one run.
  std::string run;

  // One of these may be what was meant by a name that is not there.
  std::vector<std::string> similar;
};

}  // namespace pwc::operations
