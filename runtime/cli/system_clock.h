#pragma once

#include <chrono>

#include "runtime/scheduler/ports.h"

namespace pwc::run_cli {

class SystemClock final : public scheduler::Clock {
 public:
  store::Time now() override {
    return std::chrono::floor<store::Duration>(std::chrono::system_clock::now()) + offset_;
  }

  // It goes on running from there.
  void set(store::Time time) { offset_ += time - now(); }

 private:
  store::Duration offset_{};
};

}  // namespace pwc::run_cli
