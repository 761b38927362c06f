#include "compiler/lsp/documents.h"

#include <utility>

namespace pwc::lsp {
namespace {

// A line ends in "\n", "\r\n" or "\r". A position past the last line stands for the text's end.
std::size_t offset_in_buffer(std::string_view text, Position position) {
  std::size_t start = 0;

  for (std::uint32_t line = 0; line < position.line; ++line) {
    const std::size_t end = text.find_first_of("\r\n", start);
    if (end == std::string_view::npos) {
      return text.size();
    }
    start = end + (text.substr(end).starts_with("\r\n") ? 2 : 1);
  }

  const std::string_view rest = text.substr(start);
  return start + bytes_before(rest.substr(0, rest.find_first_of("\r\n")), position.character);
}

}  // namespace

void Document::apply(const Json& changes) {
  std::string changed = text;

  for (const Json& change : changes) {
    const std::string& inserted = string_member(change, {"text"});
    if (member(change, {"range"}).is_null()) {
      changed = inserted;
      continue;
    }

    const Range range = read_range(member(change, {"range"}));
    const std::size_t begin = offset_in_buffer(changed, range.start);
    changed.replace(begin, offset_in_buffer(changed, range.end) - begin, inserted);
  }

  text = std::move(changed);
  awaits_findings = true;
}

}  // namespace pwc::lsp
