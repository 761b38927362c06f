// The functions that scripts call need nothing but a POSIX shell. A day is a number, counted from
// 1970-01-01, and each function does what the `plan::Op` of its name does.

#pragma once

#include <set>
#include <string>

namespace pwc::backend::oozie {

// The text defines the functions that are named, and those that they call.
std::string definitions_of(const std::set<std::string>& names);

}  // namespace pwc::backend::oozie
