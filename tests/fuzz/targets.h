#pragma once

#include <string_view>

namespace pwc::fuzz {

using Target = void (*)(std::string_view input);

// Null for a name that no target has.
Target find_target(std::string_view name);

}  // namespace pwc::fuzz
