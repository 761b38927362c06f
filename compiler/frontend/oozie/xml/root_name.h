#pragma once

#include <string>
#include <string_view>

namespace pwc::frontend::oozie::xml {

// The root's name without a prefix, however broken the rest is. Empty when there is none.
std::string root_name(std::string_view text);

}  // namespace pwc::frontend::oozie::xml
