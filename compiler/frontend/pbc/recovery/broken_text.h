// Code that does not parse still shows which words it uses, and which names it lists.

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/frontend/pbc/recovery/name_patterns.h"

namespace pwc::frontend::pbc {

struct WordInText {
  // A variable's name has its sigil.
  std::string_view name;

  // This is all the text on either side of the word.
  std::string_view before;
  std::string_view after;

  bool starts_line() const;

  // The word is being defined or assigned, or is the receiver of a statement, which may change it.
  bool may_be_changed() const;

  // The result has a pattern for each name that the word is given, as `produce` is.
  NamePatterns listed_names() const;
};

// Words in comments, and in strings that start and end on a line, are left out.
std::vector<WordInText> words_in(std::string_view text);

}  // namespace pwc::frontend::pbc
