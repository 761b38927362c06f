#include "compiler/diagnostics/print/excerpt.h"

#include <algorithm>
#include <vector>

#include <fmt/core.h>
#include <utf8proc.h>

#include "runtime/support/utf8.h"

namespace pwc::diagnostics {
namespace {

constexpr std::size_t tab_cells = 4;
constexpr std::size_t max_characters = 140;
constexpr std::size_t characters_before_mark = 50;
constexpr std::string_view ellipsis = "...";

// Control characters steer it, and so do those that change the direction of the text after them.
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

// The first character is taken off the text, which must not be empty.
Glyph take_glyph(std::string_view& text) {
  const auto [bytes, code] = support::take_character(text);

  if (!code) {
    return escaped_glyph(fmt::format("\\x{:02X}", static_cast<unsigned char>(bytes.front())));
  }
  if (*code != '\t' && *code != '\n' && steers_terminal(*code)) {
    return escaped_glyph(fmt::format("<U+{:04X}>", *code));
  }
  return {std::string(bytes), static_cast<std::size_t>(utf8proc_charwidth(*code))};
}

// The first character to show is chosen so that the start of the mark is in view.
std::size_t window_start(std::size_t length, std::size_t first) {
  if (length <= max_characters || first <= characters_before_mark) {
    return 0;
  }
  return std::min(first - characters_before_mark, length - max_characters);
}

}  // namespace

Excerpt make_excerpt(std::string_view line, std::size_t first, std::size_t end) {
  const std::vector<std::uint32_t> starts = support::character_starts(line);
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
