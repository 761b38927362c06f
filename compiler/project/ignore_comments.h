// A comment of the form `pwc: ignore RULE` silences that rule.

#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "compiler/source/files.h"

namespace pwc::project {

// A comment gives one of these for each rule that it names.
struct IgnoreComment {
  // The rule is empty when the comment names none.
  std::string_view rule;

  // The location is that of the rule's name, or failing that of the word `ignore`.
  source::Location location;

  // The comment covers these lines.
  std::uint32_t first_line = 0;
  std::uint32_t last_line = 0;
};

std::vector<IgnoreComment> find_ignore_comments(const source::Files& files, source::FileId file);

}  // namespace pwc::project
