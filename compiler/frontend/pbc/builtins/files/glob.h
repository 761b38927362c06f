#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc::files {

// These are the values of `File::FNM_NOESCAPE` and the like.
namespace match_flags {
constexpr std::int64_t no_escape = 1;
constexpr std::int64_t path_name = 2;
constexpr std::int64_t dot_match = 4;
constexpr std::int64_t case_fold = 8;
constexpr std::int64_t braces = 16;
}  // namespace match_flags

// This is `File.fnmatch?`.
bool matches_pattern(Machine& machine, const std::string& pattern, const std::string& path,
                     std::int64_t flags);

// The paths are in Ruby's order. A relative pattern starts at `base`, or at the root if that is
// nil.
std::vector<std::string> glob(Machine& machine, const ir::Text& pattern, const Value& base,
                              std::int64_t flags);

}  // namespace pwc::frontend::pbc::files
