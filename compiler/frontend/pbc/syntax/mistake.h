// The lexer and the tree builder give up by throwing, and `parse` catches what they throw.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/frontend/pbc/syntax/code.h"

namespace pwc::frontend::pbc::syntax {

// The limit is on brackets, blocks and calls without parentheses, one inside another.
constexpr std::size_t max_nesting = 200;

// The limit is on operators, method calls, modifiers and `elsif`s, each on the result of another. A
// level of nesting adds at most five other nodes, so no tree is more than 2,000 deep.
constexpr std::size_t max_chain = 1000;

// These two bound the memory of a parse.
constexpr std::size_t max_tokens = 4'000'000;
constexpr std::size_t max_statement_tokens = 1'000'000;

// Both ends are offsets into `Code::text`.
struct Place {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

inline std::string_view text_at(const Code& code, Place place) {
  return std::string_view(code.text).substr(place.begin, place.end - place.begin);
}

struct Mistake {
  diagnostics::Diagnostic diagnostic;

  // The lexer met this closer where it does not fit. It is empty at the end of the code.
  std::optional<Place> closer;
};

diagnostics::Diagnostic syntax_error(const Code& code, Place place, std::string message,
                                     std::string help = {});

diagnostics::Diagnostic never_closed(const Code& code, Place opener, std::string_view closer);

// The closer is not the one that the opener needs. With none that is needed, nothing is open.
diagnostics::Diagnostic misfit(const Code& code, Place closer, Place opener,
                               std::string_view needed);

diagnostics::Diagnostic limit_error(const Code& code, Place place, std::string message,
                                    std::string help);

}  // namespace pwc::frontend::pbc::syntax
