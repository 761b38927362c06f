// A sketch tells the strings of a text from its code. The text need not parse, so a sketch serves
// for a template, and for a file that is being typed.

#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace pwc::frontend::pbc {

// All the views are of the text.
struct Sketch {
  struct Part {
    std::string_view text;

    // The statement around the string has called this, such as `require`.
    std::string_view call;
  };

  // A string is given without its delimiters, and a heredoc by its body.
  std::vector<Part> strings;

  // These are the parts of the strings that lie outside interpolations.
  std::vector<std::string_view> literals;

  // These names are assigned, or are parameters of blocks.
  std::vector<std::string_view> variables;

  // These are the names of methods and macros.
  std::vector<std::string_view> functions;

  // The end of the text is in code, in a comment, or in a string of which this much is written.
  enum class End : std::uint8_t { Code, Comment, String };

  End end = End::Code;
  std::string_view open_string;

  // The last statement has called this, and a bracket is open in it.
  std::string_view open_call;
  bool is_in_array = false;
};

// Only the calls of these words are noted.
constexpr bool takes_products(std::string_view word) {
  return word == "require" || word == "produce";
}

constexpr bool takes_ruby_file(std::string_view word) {
  return word == "load_macro" || word == "import_erb_config" || word == "require_relative" ||
         word == "load";
}

// The sigil of a variable counts as part of its name.
bool is_identifier_byte(char byte);

Sketch sketch(std::string_view text);

}  // namespace pwc::frontend::pbc
