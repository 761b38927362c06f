#include "compiler/diagnostics/fix.h"

#include <algorithm>
#include <utility>

#include <absl/strings/ascii.h>

#include "compiler/source/files.h"

namespace pwc::diagnostics {
namespace {

bool is_inside_word(std::string_view text, std::size_t offset) {
  const auto is_word_byte = [](unsigned char byte) {
    return absl::ascii_isalnum(byte) || byte == '_' || byte >= 0x80;
  };
  return offset > 0 && offset < text.size() && is_word_byte(text[offset - 1]) &&
         is_word_byte(text[offset]);
}

std::size_t find_whole_words(std::string_view text, std::string_view words, std::size_t from) {
  std::size_t at = text.find(words, from);
  while (at != text.npos && (is_inside_word(text, at) || is_inside_word(text, at + words.size()))) {
    at = text.find(words, at + 1);
  }
  return at;
}

bool narrow_edit(source::Edit& edit, const source::Files& files) {
  if (!edit.location.has_place() || edit.location.end > files[edit.location.file].text.size()) {
    return false;
  }

  const std::string_view text = files.text(edit.location);
  const std::size_t at = find_whole_words(text, edit.original, 0);
  if (at == text.npos || find_whole_words(text, edit.original, at + 1) != text.npos) {
    return false;
  }

  edit.location.begin += static_cast<std::uint32_t>(at);
  edit.location.end = edit.location.begin + static_cast<std::uint32_t>(edit.original.size());
  return true;
}

}  // namespace

void narrow_fixes(std::vector<Fix>& fixes, const source::Files& files) {
  for (Fix& fix : std::exchange(fixes, {})) {
    const auto narrow = [&](source::Edit& edit) { return narrow_edit(edit, files); };
    if (std::ranges::all_of(fix.edits, narrow)) {
      std::ranges::sort(fix.edits);
      fix.edits.erase(std::unique(fix.edits.begin(), fix.edits.end()), fix.edits.end());
      fixes.push_back(std::move(fix));
    }
  }
}

}  // namespace pwc::diagnostics
