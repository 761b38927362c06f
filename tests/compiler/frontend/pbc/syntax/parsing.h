// The result of a parse, as text that a test can compare.

#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "compiler/frontend/pbc/syntax/parse.h"

namespace pwc::frontend::pbc {

Code code_of(std::string text);

// The dump of the tree, or `line:column message | note | note`.
std::string outcome(const Parsed& parsed, std::string_view source);
std::string outcome(const std::string& text);
std::string erb_outcome(std::string_view text);

struct Example {
  const char* code;
  const char* expected;
};

void expect_parses(std::initializer_list<Example> examples);

// Each outcome must start with what is expected.
void expect_mistakes(std::initializer_list<Example> examples);

}  // namespace pwc::frontend::pbc
