#pragma once

#include <cstdint>
#include <string_view>

namespace pwc::diagnostics {

enum class Severity : std::uint8_t { Note, Warning, Error };

constexpr std::string_view name_of(Severity severity) {
  if (severity == Severity::Note) {
    return "note";
  }
  return severity == Severity::Warning ? "warning" : "error";
}

enum class Kind : std::uint8_t {
  // The sources have no meaning as they stand. Nothing turns this off.
  Refusal,

  // The sources compile all the same. `--no-check` skips it, `pwc.toml` can set its level, and a
  // comment can silence it.
  Lint
};

// A rule is a kind of finding. Each part of the compiler declares its own in a `rules.h`, and the
// driver lists them all.
struct Rule {
  // The name must not change, since projects and scripts refer to it.
  std::string_view name;

  Severity severity;
  std::string_view summary;
  Kind kind = severity == Severity::Error ? Kind::Refusal : Kind::Lint;

  // If this is false, the text of a finding gives its place, but does not quote the line.
  bool shows_source_line = true;

  // If this is false, a report shows each of the rule's findings, however many there are.
  bool can_be_folded = true;
};

}  // namespace pwc::diagnostics
