// How `pwc` and `pwc-run` end.

#pragma once

#include <functional>
#include <stdexcept>

namespace pwc::terminal {

// The exit status for wrong usage, and for a command that cannot go on.
constexpr int could_not_run = 2;

// Ends the command with this message and `could_not_run`.
class Failure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The status that `work` returns, once its data is written. What it throws becomes a message.
int exit_status_of(const char* program, const std::function<int()>& work);

}  // namespace pwc::terminal
