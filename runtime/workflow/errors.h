// A step can end early in these ways.

#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>

namespace pwc::workflow {

// Oozie has this code for whatever goes wrong around a program, and not in it.
constexpr const char* launcher_error = "JA018";

// The step has failed. The message is like "exited with status 3".
class StepError : public std::runtime_error {
 public:
  StepError(std::string code, const std::string& message)
      : std::runtime_error(message), code_(std::move(code)) {}

  // `wf:errorCode` gives this code. It is Oozie's, where Oozie has one for the case.
  const std::string& code() const { return code_; }

 private:
  std::string code_;
};

// The action's program has ended badly. What code that has depends on the action's type.
class ProgramFailed : public std::runtime_error {
 public:
  ProgramFailed(int status, const std::string& message)
      : std::runtime_error(message), status_(status) {}

  // The status is as a shell gives it.
  int status() const { return status_; }

 private:
  int status_;
};

// The program is not installed, or may not be run.
class MissingProgram : public StepError {
 public:
  using StepError::StepError;
};

// The disk of the logs and work folders is full. That is no failure: the step is tried again later.
class DiskFull : public std::runtime_error {
 public:
  DiskFull(const std::filesystem::path& place, const std::error_code& code)
      : std::runtime_error("cannot write in " + place.string() + ": " + code.message()) {}
};

// The step was asked to stop, and none of its processes is left.
class Stopped : public std::exception {};

}  // namespace pwc::workflow
