#include "compiler/source/edit.h"

#include <algorithm>

#include "runtime/support/utf8.h"

namespace pwc::source {
namespace {

// The saved bytes for a part of the text are taken off `rest`. There is no result if too few are
// left.
std::optional<std::string_view> take_saved(std::string_view& rest, std::size_t text_size) {
  std::size_t size = 0;
  for (; text_size > 0; --text_size) {
    if (size == rest.size()) {
      return std::nullopt;
    }
    size += rest.substr(size).starts_with("\r\n") ? 2 : 1;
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
