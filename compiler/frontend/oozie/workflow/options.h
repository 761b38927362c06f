// These functions read the command lines that an action gives as one text, and find the secrets
// among options.

#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/frontend/oozie/workflow/words.h"

namespace pwc::frontend::oozie::workflow {

// Quotes and backslashes are read as a shell reads them. Nothing is expanded.
Words split_like_a_shell(const ir::Text& text);

struct SparkOption {
  // The name is empty for text that comes before the first option.
  std::string name;

  std::optional<ir::Text> value;
};

// As Oozie reads `<spark-opts>`, a value goes on up to the next `--option`, spaces and all. Double
// quotes go where they enclose all of it, or all that follows its `key=`.
std::vector<SparkOption> split_spark_options(const ir::Text& text);

// A secret also counts as the argument of a function, as in `${trim(password)}`.
bool depends_on_secret(const ir::Text& text, ir::Program& program);

// An assignment is a `NAME=VALUE` whose name is the same on every run.
struct Assignment {
  std::string name;
  ir::Text value;
};

std::optional<Assignment> assignment_in(const ir::Text& word);

// Each of the `options` that assigns a secret is taken out, with its assignment. That is the next
// word, or after `-D` it may be the rest of the same one.
std::vector<Assignment> take_secrets(Words& words, std::initializer_list<std::string_view> options,
                                     ir::Program& program);

// The assignments become the lines of a Java properties file.
ir::Text as_properties(const std::vector<Assignment>& assignments, ir::Program& program);

}  // namespace pwc::frontend::oozie::workflow
