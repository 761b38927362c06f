// A server can be set up to take more than a stock one does, and `[server]` says what.

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/frontend/context.h"

namespace pwc::frontend::oozie {

// The patterns are those of a list in pwc.toml.
bool is_listed(std::string_view name, const std::vector<std::string>& patterns);

// These give the warning `custom-server` for a name that is not declared. The first tells whether
// it is.
bool check_server_function(const std::string& name, source::Location call, const Context& context);
void check_server_action(const std::string& type, source::Location action, const Context& context);

}  // namespace pwc::frontend::oozie
