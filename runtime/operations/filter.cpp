#include "runtime/operations/filter.h"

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
  try {
    return !regex_ || regex_->is_found_in(text);
  } catch (const el::CallError& error) {
    throw Error(fault_, error.what());
  }
}

}  // namespace pwc::operations
