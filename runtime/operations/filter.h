#pragma once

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

  // The match may be anywhere in the text.
  bool matches(const std::string& text) const;

 private:
  Error::Kind fault_;
  std::optional<el::JavaRegex> regex_;
};

}  // namespace pwc::operations
