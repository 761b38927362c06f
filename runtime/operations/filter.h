#pragma once

#include <optional>
#include <string>

#include "runtime/el/java_regex.h"

namespace pwc::operations {

// A filter is an operator's regular expression. Its faults are thrown as an Error.
class Filter {
 public:
  // The empty pattern matches every text.
  explicit Filter(const std::string& pattern);

  // The match may be anywhere in the text.
  bool matches(const std::string& text) const;

 private:
  std::optional<el::JavaRegex> regex_;
};

}  // namespace pwc::operations
