#pragma once

#include <span>
#include <string>
#include <string_view>

#include "compiler/diagnostics/rule.h"

namespace pwc::diagnostics {

// Every rule in `rules/`, in order of name. The build gathers them.
std::span<const Rule* const> all_rules();

// Null when there is no such rule.
const Rule* find_rule(std::string_view name);

// Names the rule that was probably meant, or says where to find them all.
std::string help_for_unknown_rule(std::string_view name);

std::string_view name_of(Severity severity);

}  // namespace pwc::diagnostics
