#pragma once

#include <cstdint>
#include <string_view>

namespace pwc::diagnostics {

enum class Severity : std::uint8_t { Note, Warning, Error };

enum class Kind : std::uint8_t {
  // The sources have no meaning as they stand. Nothing turns this off.
  Refusal,

  // The sources compile all the same. `--no-check` skips it, `pwc.toml` can set its level, and a
  // comment can silence it.
  Lint
};

// A kind of finding. The catalogue is in `rules/`, a file for each part of the compiler.
struct Rule {
  // Stable: projects and scripts refer to it.
  std::string_view name;

  Severity severity;
  std::string_view summary;
  Kind kind = severity == Severity::Error ? Kind::Refusal : Kind::Lint;
};

}  // namespace pwc::diagnostics
