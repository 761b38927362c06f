// `pwc` and `pwc-run` end in the same way.

#pragma once

#include <functional>
#include <stdexcept>

namespace pwc::terminal {

// Wrong usage has this exit status, and so has a command that cannot go on.
constexpr int could_not_run = 2;

// A failure ends the command with its message and `could_not_run`.
class Failure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A log or a store must not get the number of a standard stream that the caller has closed.
void fill_standard_streams();

// The status is what `work` returns, once its data is written. What it throws becomes a message.
int exit_status_of(const char* program, const std::function<int()>& work);

}  // namespace pwc::terminal
