#include "compiler/source/edit.h"

#include <algorithm>

#include <absl/strings/ascii.h>

#include "compiler/source/decoding.h"
#include "runtime/support/utf8.h"

namespace pwc::source {
namespace {

// These saved bytes stand for so many bytes of the text.
struct SavedPiece {
  std::size_t saved_size = 0;
  std::size_t text_size = 0;
};

// Bytes that are not UTF-8 are one piece with all their neighbours outside ASCII, since only the
// decoder knows which of them it replaces together.
SavedPiece first_piece(std::string_view saved, std::size_t wanted) {
  if (saved.starts_with("\r\n")) {
    return {2, 1};
  }
  if (absl::ascii_isascii(saved.front())) {
    return {1, 1};
  }

  const std::string_view run(saved.begin(), std::ranges::find_if(saved, absl::ascii_isascii));
  if (support::is_utf8(run)) {
    return {std::min(run.size(), wanted), std::min(run.size(), wanted)};
  }
  return {run.size(), with_bad_bytes_replaced(run).size()};
}

// The saved bytes for a part of the text are taken off `rest`. There is no result if too few are
// left, or the part ends within a piece.
std::optional<std::string_view> take_saved(std::string_view& rest, std::size_t text_size) {
  std::size_t size = 0;
  while (text_size > 0) {
    if (size == rest.size()) {
      return std::nullopt;
    }

    const SavedPiece piece = first_piece(rest.substr(size), text_size);
    if (piece.text_size > text_size) {
      return std::nullopt;
    }
    size += piece.saved_size;
    text_size -= piece.text_size;
  }

  const std::string_view taken = rest.substr(0, size);
  rest.remove_prefix(size);
  return taken;
}

std::string_view first_line_end(std::string_view saved) {
  const std::size_t at = saved.find_first_of("\r\n");
  if (at == std::string_view::npos) {
    return "\n";
  }
  return saved.substr(at).starts_with("\r\n") ? "\r\n" : saved.substr(at, 1);
}

}  // namespace

std::optional<std::string> apply_edits(std::string_view saved, std::vector<Edit> edits) {
  // A NUL is the mark of UTF-16, or of a file that is no text.
  if (saved.find('\0') != std::string_view::npos) {
    return std::nullopt;
  }

  std::ranges::sort(edits);
  edits.erase(std::unique(edits.begin(), edits.end()), edits.end());

  const std::string_view line_end = first_line_end(saved);
  std::string edited(saved.starts_with(support::byte_order_mark) ? support::byte_order_mark : "");
  std::string_view rest = saved.substr(edited.size());
  std::uint32_t done = 0;

  for (const Edit& edit : edits) {
    if (edit.location.begin < done) {
      return std::nullopt;
    }

    const auto kept = take_saved(rest, edit.location.begin - done);
    const auto replaced = take_saved(rest, edit.location.end - edit.location.begin);
    if (!kept || !replaced ||
        support::with_plain_line_ends(std::string(*replaced)) != edit.original) {
      return std::nullopt;
    }

    edited += *kept;
    for (const char& byte : edit.replacement) {
      edited += byte == '\n' ? line_end : std::string_view(&byte, 1);
    }
    done = edit.location.end;
  }
  edited += rest;

  if (std::ranges::any_of(edits, &Edit::makes_unix_text)) {
    return support::with_plain_line_ends(std::string(support::without_byte_order_mark(edited)));
  }
  return edited;
}

}  // namespace pwc::source
