#pragma once

#include "runtime/scheduler/services.h"

namespace pwc::run_cli {

class SystemClock final : public scheduler::Clock {
 public:
  store::Time now() override { return store::wall_time() + offset_; }

  // It goes on running from there.
  void set(store::Time time) { offset_ += time - now(); }

 private:
  store::Duration offset_{};
};

}  // namespace pwc::run_cli
