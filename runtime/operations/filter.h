#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "runtime/el/java_regex.h"
#include "runtime/operations/error.h"

namespace pwc::operations {

// A filter is an operator's regular expression. Its faults are thrown as an Error of one kind.
class Filter {
 public:
  // The empty pattern matches every text.
  explicit Filter(const std::string& pattern, Error::Kind fault = Error::Kind::BadFilter);

  // The match may be anywhere in the text. A pattern that keeps taking far longer than any sound
  // one is a fault, since there may be millions of texts.
  bool matches(const std::string& text) const;

 private:
  void count_time(std::chrono::nanoseconds taken) const;

  Error::Kind fault_;
  std::optional<el::JavaRegex> regex_;
  mutable std::chrono::nanoseconds time_left_ = std::chrono::seconds(2);
};

}  // namespace pwc::operations
