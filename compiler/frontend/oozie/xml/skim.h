// These tell a little of a text, however broken it is.

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pwc::frontend::oozie::xml {

// The name has no prefix, and is empty without a root.
std::string root_name(std::string_view text);

// The result has the text of each `<name>` outside the comments.
std::vector<std::string_view> property_names(std::string_view text);

}  // namespace pwc::frontend::oozie::xml
