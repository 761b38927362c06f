// Comments of the form `pwc: ignore RULE`.

#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "compiler/source/files.h"

namespace pwc::project {

// One rule that one comment names.
struct IgnoreComment {
  // Empty when the comment names none.
  std::string_view rule;

  // Of the rule's name, or failing that of the word `ignore`.
  source::Span span;

  // The lines that it covers.
  std::uint32_t first_line = 0;
  std::uint32_t last_line = 0;
};

std::vector<IgnoreComment> find_ignore_comments(const source::Files& files, source::FileId file);

}  // namespace pwc::project
