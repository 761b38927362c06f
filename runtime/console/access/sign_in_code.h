#pragma once

#include <chrono>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/console/access/secret.h"

namespace pwc::console::access {

// A link holds this code instead of a token, since terminals and browsers keep what they have
// shown. Any thread may call this.
class SignInCode {
 public:
  using Clock = std::chrono::steady_clock;

  static constexpr std::chrono::minutes lifetime{5};

  std::string issue(Clock::time_point now = Clock::now());

  // This is true once, for the code that was issued last, and within its lifetime.
  bool redeem(std::string_view code, Clock::time_point now = Clock::now());

 private:
  std::mutex mutex_;
  std::optional<Digest> code_;
  Clock::time_point end_;
};

}  // namespace pwc::console::access
