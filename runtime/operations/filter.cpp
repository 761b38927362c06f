#include "runtime/operations/filter.h"

#include <algorithm>

#include "runtime/el/errors.h"

namespace pwc::operations {

// Patriot's filters are Ruby's, and PCRE2's syntax is as good as the same.
Filter::Filter(const std::string& pattern, Error::Kind fault) : fault_(fault) {
  try {
    if (!pattern.empty()) {
      regex_.emplace(pattern, el::JavaRegex::Syntax::Pcre);
    }
  } catch (const el::CallError& error) {
    throw Error(fault_, error.what());
  }
}

bool Filter::matches(const std::string& text) const {
  if (!regex_) {
    return true;
  }

  try {
    const auto start = std::chrono::steady_clock::now();
    const bool is_found = regex_->is_found_in(text);

    count_time(std::chrono::steady_clock::now() - start);
    return is_found;
  } catch (const el::CallError& error) {
    throw Error(fault_, error.what());
  }
}

void Filter::count_time(std::chrono::nanoseconds taken) const {
  constexpr std::chrono::nanoseconds allowed_for_each = std::chrono::microseconds(50);

  // The process may have been suspended in the middle of a match.
  constexpr std::chrono::nanoseconds most_counted = std::chrono::milliseconds(250);

  time_left_ += allowed_for_each - std::min(taken, most_counted);
  if (time_left_.count() < 0) {
    throw Error(fault_, "the pattern takes too long to match; write it with fewer repetitions");
  }
}

}  // namespace pwc::operations
