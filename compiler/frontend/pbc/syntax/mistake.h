// How the lexer and the tree builder give up. `parse` catches what they throw.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/frontend/pbc/syntax/code.h"

namespace pwc::frontend::pbc::syntax {

// Brackets, blocks and calls without parentheses, one inside another.
constexpr std::size_t max_nesting = 200;

// Operators, method calls, modifiers and `elsif`s, each on the result of another. A level of
// nesting adds at most five other nodes, so no tree is more than 2,000 deep.
constexpr std::size_t max_chain = 1000;

// These two bound the memory of a parse.
constexpr std::size_t max_tokens = 4'000'000;
constexpr std::size_t max_statement_tokens = 1'000'000;

// Offsets into `Code::text`.
struct Place {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

inline std::string_view text_at(const Code& code, Place place) {
  return std::string_view(code.text).substr(place.begin, place.end - place.begin);
}

struct Mistake {
  diagnostics::Diagnostic diagnostic;
};

diagnostics::Diagnostic syntax_error(const Code& code, Place place, std::string message,
                                     std::string help = {});

diagnostics::Diagnostic limit_error(const Code& code, Place place, std::string message,
                                    std::string help);

}  // namespace pwc::frontend::pbc::syntax
