#include "compiler/diagnostics/print/text.h"

#include <algorithm>

#include <fmt/core.h>

#include "compiler/diagnostics/print/excerpt.h"
#include "compiler/diagnostics/print/place.h"
#include "runtime/support/text.h"

namespace pwc::diagnostics {
namespace {

constexpr std::string_view bold = "1";
constexpr std::string_view red = "1;31";
constexpr std::string_view green = "1;32";
constexpr std::string_view yellow = "1;33";
constexpr std::string_view blue = "1;34";
constexpr std::string_view cyan = "1;36";

std::string_view colour_of(Severity severity) {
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

// The form of a message is its first words that are no quoted name.
std::string_view form_of(std::string_view message) {
  if (message.starts_with('`')) {
    message.remove_prefix(1);
    support::take_until(message, "`");
  }
  return support::take_until(message, "`");
}

// The result counts the notes at the start that make one line, and is 1 if the first stands alone.
std::size_t count_folded(std::span<const Note> notes, Severity severity) {
  // Notes that differ may each be a step in the proof of an error, as those of a cycle are.
  constexpr std::size_t longest_proof = 10;

  const std::string_view form = form_of(notes.front().message);
  const auto alike = notes.first(
      std::ranges::find_if(
          notes, [&](const Note& note) { return note.is_help || form_of(note.message) != form; }) -
      notes.begin());

  const bool is_proof =
      severity == Severity::Error && alike.size() <= longest_proof &&
      std::ranges::count(alike, notes.front().message, &Note::message) != std::ssize(alike);
  return alike.size() < least_folded || is_proof ? 1 : alike.size();
}

}  // namespace

std::string TextPrinter::in_full(const Diagnostic& found) {
  std::string text = heading(found) + "\n";
  text += source_lines(found.location, colour_of(found.severity), found.caret_label,
                       found.rule->shows_source_line);

  for (std::span<const Note> rest = found.notes; !rest.empty();) {
    const Note& note = rest.front();
    const std::size_t alike = style_.is_verbose ? 1 : count_folded(rest, found.severity);
    const bool is_folded = alike > 1;

    text += note.is_help ? paint(green, "help") : paint(cyan, "note");
    text += ": " + hanging(note.message);
    text +=
        is_folded ? ending(note.location, alike - 1) : "\n" + source_lines(note.location, cyan, "");
    rest = rest.subspan(alike);
  }
  return text;
}

std::string TextPrinter::one_line(const Diagnostic& found, std::size_t others) {
  return heading(found) + ending(found.location, others);
}

std::string TextPrinter::help(std::string_view message) const {
  return fmt::format("{}: {}\n", paint(green, "help"), message);
}

std::string TextPrinter::paint(std::string_view colour, const std::string& text) const {
  return style_.in_colour ? fmt::format("\x1B[{}m{}\x1B[0m", colour, text) : text;
}

std::string TextPrinter::heading(const Diagnostic& found) const {
  return paint(colour_of(found.severity),
               fmt::format("{}[{}]", name_of(found.severity), found.rule->name)) +
         paint(bold, ": " + hanging(found.message));
}

// A finding or a note that is cut down to one line ends with this.
std::string TextPrinter::ending(source::Location location, std::size_t others) {
  has_left_out_ = true;

  std::string text;
  if (location.has_place()) {
    const Place place = place_of(location, files_);
    text = fmt::format(" ({}:{}:{})", printable(place.path), place.begin.line, place.begin.column);
  }
  return text + (others > 0 ? fmt::format(", and {} more like it\n", others) : "\n");
}

// The text shows the place, its first line, and carets under that.
std::string TextPrinter::source_lines(source::Location location, std::string_view colour,
                                      std::string_view label, bool shows_line) const {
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
  text += bar + std::string(excerpt.cells_before + 1, ' ') + paint(colour, carets) + "\n";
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
