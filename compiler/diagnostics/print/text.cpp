#include <fmt/core.h>

#include "compiler/diagnostics/print/excerpt.h"
#include "compiler/diagnostics/print/place.h"
#include "compiler/diagnostics/print/print.h"

namespace pwc::diagnostics {
namespace {

// A style holds the parameters of a terminal's "select graphic rendition".
using Style = std::string_view;

constexpr Style bold = "1";
constexpr Style red = "1;31";
constexpr Style green = "1;32";
constexpr Style yellow = "1;33";
constexpr Style blue = "1;34";
constexpr Style cyan = "1;36";

Style style_of(Severity severity) {
  switch (severity) {
    case Severity::Note:
      return cyan;
    case Severity::Warning:
      return yellow;
    case Severity::Error:
      break;
  }
  return red;
}

// Lines after the first are indented, so that they read as part of it.
std::string hanging(std::string_view text) {
  std::string indented;
  for (const char c : printable(text)) {
    indented += c;
    if (c == '\n') {
      indented += "  ";
    }
  }
  return indented;
}

class TextPrinter {
 public:
  TextPrinter(const source::Files& files, bool in_colour) : files_(files), in_colour_(in_colour) {}

  std::string finding(const Diagnostic& found) const {
    const Style style = style_of(found.severity);
    const std::string heading = fmt::format("{}[{}]", name_of(found.severity), found.rule->name);

    std::string text = paint(style, heading) + paint(bold, ": " + hanging(found.message)) + "\n";
    text += source_lines(found.location, style, found.caret_label, found.rule->shows_source_line);

    for (const Note& note : found.notes) {
      text += note.is_help ? paint(green, "help") : paint(cyan, "note");
      text += fmt::format(": {}\n", hanging(note.message));
      text += source_lines(note.location, cyan, "");
    }
    return text;
  }

 private:
  std::string paint(Style style, const std::string& text) const {
    return in_colour_ ? fmt::format("\x1B[{}m{}\x1B[0m", style, text) : text;
  }

  // The text shows the place, its first line, and carets under that.
  std::string source_lines(source::Location location, Style style, std::string_view label,
                           bool shows_line = true) const {
    if (!location.has_place()) {
      return "";
    }

    const Place place = place_of(location, files_);
    const std::string number = std::to_string(place.begin.line);
    const std::string margin(number.size(), ' ');
    std::string text = fmt::format("{}{} {}:{}:{}\n", margin, paint(blue, "-->"),
                                   printable(place.path), number, place.begin.column);

    const source::File& file = files_[location.file];
    if (file.text.empty() || !shows_line) {
      return text;
    }

    const std::string_view line = file.line(place.begin.line);
    const std::size_t end = place.end.line == place.begin.line ? place.end.column - 1 : line.size();
    const Excerpt excerpt = make_excerpt(line, place.begin.column - 1, end);

    std::string carets(excerpt.cells_marked, '^');
    if (!label.empty()) {
      carets += " " + hanging(label);
    }

    const std::string bar = margin + " " + paint(blue, "|");
    text += bar + "\n";
    text += paint(blue, number + " |") + (excerpt.text.empty() ? "" : " ") + excerpt.text + "\n";
    text += bar + std::string(excerpt.cells_before + 1, ' ') + paint(style, carets) + "\n";
    return text;
  }

  const source::Files& files_;
  bool in_colour_;
};

}  // namespace

std::string to_text(Findings findings, const source::Files& files, bool in_colour) {
  const TextPrinter printer(files, in_colour);

  std::string text;
  for (const Diagnostic& found : findings) {
    text += printer.finding(found) + "\n";
  }
  return text;
}

std::string full_message(const Diagnostic& found, const source::Files& files) {
  std::string text = found.message;
  if (!found.caret_label.empty()) {
    text += "\n" + found.caret_label;
  }

  for (const Note& note : found.notes) {
    text += fmt::format("\n{}: {}", note.is_help ? "help" : "note", note.message);
    if (note.location.has_place()) {
      const Place place = place_of(note.location, files);
      text += fmt::format(" ({}:{})", place.path, place.begin.line);
    }
  }
  return text;
}

}  // namespace pwc::diagnostics
