#pragma once

#include <string>
#include <vector>

namespace pwc::ir {

// The path of `$home` stands in a job's texts in three forms: as it is, within a shell's single
// quotes, and as Ruby's `shellescape` gives it. Some may be equal.
std::vector<std::string> spellings_of_home(const std::string& home);

}  // namespace pwc::ir
