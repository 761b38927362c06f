#include "runtime/console/access/sign_in_code.h"

namespace pwc::console::access {

std::string SignInCode::issue(Clock::time_point now) {
  const std::lock_guard lock(mutex_);

  std::string code = random_secret();
  code_.emplace(code);
  end_ = now + lifetime;
  return code;
}

bool SignInCode::redeem(std::string_view code, Clock::time_point now) {
  const std::lock_guard lock(mutex_);

  const bool is_good = code_ == Digest(code) && now < end_;
  if (is_good) {
    code_.reset();
  }
  return is_good;
}

}  // namespace pwc::console::access
