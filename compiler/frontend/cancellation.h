#pragma once

#include <exception>
#include <stop_token>

namespace pwc::frontend {

class Cancelled : public std::exception {
 public:
  const char* what() const noexcept override { return "the compilation was cancelled"; }
};

inline void throw_if_cancelled(const std::stop_token& stop) {
  if (stop.stop_requested()) {
    throw Cancelled();
  }
}

}  // namespace pwc::frontend
