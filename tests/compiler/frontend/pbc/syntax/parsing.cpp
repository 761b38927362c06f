#include "tests/compiler/frontend/pbc/syntax/parsing.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "compiler/frontend/pbc/syntax/erb.h"
#include "tests/compiler/frontend/pbc/syntax/dump.h"

namespace pwc::frontend::pbc {
namespace {

constexpr source::FileId only_file{0};

// The column counts bytes.
std::string position(source::Location location, std::string_view source) {
  if (!location.has_place()) {
    return {};
  }

  const std::string_view before = source.substr(0, location.begin);
  const std::size_t line_start = before.rfind('\n') + 1;
  return fmt::format("{}:{} ", std::ranges::count(before, '\n') + 1,
                     location.begin - line_start + 1);
}

}  // namespace

Code code_of(std::string text) {
  const source::Location whole{only_file, 0, static_cast<std::uint32_t>(text.size())};
  return {.text = std::move(text), .segments = {{.origin = whole}}};
}

std::string outcome(const Parsed& parsed, std::string_view source) {
  if (const auto* tree = std::get_if<std::unique_ptr<ast::Tree>>(&parsed)) {
    return dump((*tree)->top.body);
  }
  if (const auto* hole = std::get_if<BareHole>(&parsed)) {
    return fmt::format("bare hole {}", hole->index);
  }

  const auto& error = std::get<diagnostics::Diagnostic>(parsed);
  std::string text = position(error.location, source) + error.message;
  for (const diagnostics::Note& note : error.notes) {
    text += " | " + position(note.location, source) + note.message;
  }
  return text;
}

std::string outcome(const std::string& text) {
  return outcome(parse(code_of(text)), text);
}

std::string erb_outcome(std::string_view text) {
  const auto translated = translate_erb(text, only_file);
  if (const auto* code = std::get_if<Code>(&translated)) {
    return outcome(parse(*code), text);
  }
  return outcome(std::get<diagnostics::Diagnostic>(translated), text);
}

void expect_parses(std::initializer_list<Example> examples) {
  for (const Example& example : examples) {
    EXPECT_EQ(outcome(example.code), example.expected) << example.code;
  }
}

void expect_mistakes(std::initializer_list<Example> examples) {
  for (const Example& example : examples) {
    const std::string actual = outcome(example.code);
    EXPECT_TRUE(actual.starts_with(example.expected)) << example.code << "\ngives: " << actual;
  }
}

}  // namespace pwc::frontend::pbc
