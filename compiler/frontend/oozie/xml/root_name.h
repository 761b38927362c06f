#pragma once

#include <string>
#include <string_view>

namespace pwc::frontend::oozie::xml {

// The name is found however broken the rest is. It has no prefix, and is empty without a root.
std::string root_name(std::string_view text);

}  // namespace pwc::frontend::oozie::xml
