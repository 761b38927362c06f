// An outline puts an action's workflows into words, for `pwc expand` and `pwc diff`.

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
    // The label is a word such as `command`, `env`, `delete` or `ok`.
    std::string_view label;

    // The words are shown with a space between them.
    Phrase words;

    // The content is the bytes of a file that the plan carries.
    std::optional<plan::TextId> content;
  };

  // The path names the sub-workflow actions that lead to the node, and then the node, with `/`
  // between them.
  std::string path;

  // The type is the node's element, such as `fork` or `hive`.
  std::string type;

  std::vector<Fact> facts;
};

// A sub-workflow's nodes follow the first action that calls it.
std::vector<NodeOutline> outline_of(const plan::Expressions& expressions,
                                    const plan::Action& action);

}  // namespace pwc::inspect
