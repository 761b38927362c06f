// Findings are written as the workflow commands that GitHub Actions turns into annotations.

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "compiler/diagnostics/print/place.h"
#include "compiler/diagnostics/print/print.h"

namespace pwc::diagnostics {
namespace {

std::string command_data(const std::string& text) {
  return absl::StrReplaceAll(text, {{"%", "%25"}, {"\r", "%0D"}, {"\n", "%0A"}});
}

std::string command_property(const std::string& text) {
  return absl::StrReplaceAll(command_data(text), {{":", "%3A"}, {",", "%2C"}});
}

// GitHub takes columns only for a part of one line, and counts its last column in.
std::string place_properties(const Place& place) {
  const std::string start =
      fmt::format("file={},line={},", command_property(place.path), place.begin.line);

  if (place.end.line != place.begin.line) {
    return start + fmt::format("endLine={},", place.end.line);
  }
  return start + fmt::format("col={},endColumn={},", place.begin.column,
                             std::max(place.begin.column, place.end.column - 1));
}

}  // namespace

std::string to_github(Findings findings, const source::Files& files) {
  std::string commands;

  for (const Diagnostic& found : findings) {
    commands += fmt::format(
        "::{} {}title={}::{}\n",
        found.severity == Severity::Note ? "notice" : name_of(found.severity),
        found.location.has_place() ? place_properties(place_of(found.location, files)) : "",
        found.rule->name, command_data(full_message(found, files)));
  }
  return commands;
}

}  // namespace pwc::diagnostics
