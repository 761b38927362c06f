// An action's workflows in words, for `pwc expand` and `pwc diff`.

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "runtime/plan/plan.h"

namespace pwc::inspect {

using Phrase = std::vector<std::variant<std::string, plan::TextId>>;

struct NodeOutline {
  struct Fact {
    // Such as `command`, `env`, `delete` or `ok`.
    std::string_view label;

    // Words, with a space between them.
    Phrase words;

    // The bytes of a file that the plan carries.
    std::optional<plan::TextId> content;
  };

  // The names of the sub-workflow actions that lead to it and its own, with `/` between them.
  std::string path;

  // Its element, such as `fork` or `hive`.
  std::string type;

  std::vector<Fact> facts;
};

// A sub-workflow's nodes follow the first action that calls it.
std::vector<NodeOutline> outline_of(const plan::Expressions& expressions,
                                    const plan::Action& action);

}  // namespace pwc::inspect
