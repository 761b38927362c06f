#pragma once

#include <stdexcept>

namespace pwc::el {

// An expression has no value for this run. The message says why.
class EvaluationError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Oozie would fail to evaluate this call too, which fails the workflow.
class CallError : public EvaluationError {
 public:
  using EvaluationError::EvaluationError;
};

}  // namespace pwc::el
