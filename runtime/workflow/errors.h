// The ways in which a step can end early.

#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace pwc::workflow {

// The step has failed. The message is like "exited with status 3".
class StepError : public std::runtime_error {
 public:
  StepError(std::string code, const std::string& message)
      : std::runtime_error(message), code_(std::move(code)) {}

  // What `wf:errorCode` gives. These are Oozie's, where it has one for the case.
  const std::string& code() const { return code_; }

 private:
  std::string code_;
};

// A program that is not installed, or may not be run.
class MissingProgram : public StepError {
 public:
  using StepError::StepError;
};

// The step was asked to stop, and none of its processes is left.
class Stopped : public std::exception {};

}  // namespace pwc::workflow
