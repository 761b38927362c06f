#pragma once

#include <cstdint>
#include <string_view>

namespace pwc::diagnostics {

enum class Severity : std::uint8_t { Note, Warning, Error };

// A kind of finding. The catalogue is in `rules/`, a file for each part of the compiler.
struct Rule {
  // Stable: projects and scripts refer to it.
  std::string_view name;

  Severity severity;
  std::string_view summary;
};

}  // namespace pwc::diagnostics
