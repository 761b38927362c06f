#pragma once

#include <string>
#include <vector>

#include "runtime/operations/context.h"

namespace pwc::operations {

std::vector<store::ProjectRecord> list_projects(const Context& context);

// This throws an Error unless the word is a project's name or number. A front that takes no paths
// asks it before it hands the word on.
void require_project_named(const Context& context, const std::string& word);

}  // namespace pwc::operations
