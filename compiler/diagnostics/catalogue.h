#pragma once

#include <span>
#include <string>
#include <string_view>

#include "compiler/diagnostics/diagnostics.h"

namespace pwc::diagnostics {

// A catalogue lists rules in order of name. The driver has the one with all of them.
using Catalogue = std::span<const Rule* const>;

// The result is null when there is no such rule.
const Rule* find_rule(Catalogue catalogue, std::string_view name);

// This adds the help for a name that is no rule's: the one that was probably meant, or where to
// find them all.
void suggest_rule(Catalogue catalogue, const std::string& name, Diagnostic& finding);

}  // namespace pwc::diagnostics
