// The elements of an Oozie action are searched for secrets together, since they make one command.

#pragma once

#include <span>
#include <string_view>

#include "compiler/secrets/found.h"
#include "compiler/secrets/names.h"

namespace pwc::secrets {

struct ActionElement {
  std::string_view name;
  std::string_view text;
};

// `type` is the action's own element, such as `sqoop`.
Finds find_in_action(const Names& names, std::string_view type,
                     std::span<const ActionElement> elements);

}  // namespace pwc::secrets
