#include "compiler/diagnostics/print/excerpt.h"

#include <algorithm>
#include <vector>

#include <fmt/core.h>
#include <utf8proc.h>

namespace pwc::diagnostics {
namespace {

constexpr std::size_t tab_cells = 4;
constexpr std::size_t max_characters = 140;
constexpr std::size_t characters_before_mark = 50;
constexpr std::string_view ellipsis = "...";

// Control characters, and those that change the direction of the text after them.
bool steers_terminal(utf8proc_int32_t character) {
  return utf8proc_category(character) == UTF8PROC_CATEGORY_CC ||
         (character >= 0x202A && character <= 0x202E) ||
         (character >= 0x2066 && character <= 0x2069);
}

struct Glyph {
  std::string text;
  std::size_t cells = 0;
};

Glyph escaped_glyph(std::string text) {
  const std::size_t cells = text.size();
  return {std::move(text), cells};
}

// Takes the first character off a text that is not empty.
Glyph take_glyph(std::string_view& text) {
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  utf8proc_int32_t character = 0;
  const utf8proc_ssize_t length = utf8proc_iterate(bytes, std::ssize(text), &character);

  const std::string_view spelling = text.substr(0, std::max<utf8proc_ssize_t>(length, 1));
  text.remove_prefix(spelling.size());

  if (length < 0) {
    return escaped_glyph(fmt::format("\\x{:02X}", *bytes));
  }
  if (character != '\t' && character != '\n' && steers_terminal(character)) {
    return escaped_glyph(fmt::format("<U+{:04X}>", character));
  }
  return {std::string(spelling), static_cast<std::size_t>(utf8proc_charwidth(character))};
}

// The byte at which each character starts, and then the end of the line.
std::vector<std::size_t> character_starts(std::string_view line) {
  std::vector<std::size_t> starts;
  for (std::size_t offset = 0; offset < line.size(); ++offset) {
    if ((line[offset] & 0xC0) != 0x80) {
      starts.push_back(offset);
    }
  }
  starts.push_back(line.size());
  return starts;
}

// The first character to show, so that the start of the mark is in view.
std::size_t window_start(std::size_t length, std::size_t first) {
  if (length <= max_characters || first <= characters_before_mark) {
    return 0;
  }
  return std::min(first - characters_before_mark, length - max_characters);
}

}  // namespace

Excerpt make_excerpt(std::string_view line, std::size_t first, std::size_t end) {
  const std::vector<std::size_t> starts = character_starts(line);
  const std::size_t length = starts.size() - 1;
  const std::size_t from = window_start(length, first);
  const std::size_t until = std::min(length, from + max_characters);

  Excerpt excerpt{.text = std::string(from > 0 ? ellipsis : ""), .cells_marked = 0};
  std::size_t cells = excerpt.text.size();
  excerpt.cells_before = cells;

  std::string_view rest = line.substr(starts[from], starts[until] - starts[from]);
  for (std::size_t index = from; !rest.empty(); ++index) {
    Glyph glyph = take_glyph(rest);
    if (glyph.text == "\t") {
      glyph = escaped_glyph(std::string(tab_cells - cells % tab_cells, ' '));
    }

    excerpt.text += glyph.text;
    cells += glyph.cells;
    if (index < first) {
      excerpt.cells_before = cells;
    } else if (index < end) {
      excerpt.cells_marked += glyph.cells;
    }
  }

  if (until < length) {
    excerpt.text += ellipsis;
  }
  excerpt.cells_marked = std::max<std::size_t>(excerpt.cells_marked, 1);
  return excerpt;
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    shown += take_glyph(text).text;
  }
  return shown;
}

}  // namespace pwc::diagnostics
