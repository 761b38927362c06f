#include "compiler/frontend/pbc/builtins/formats/data_text.h"

#include <algorithm>

#include <fmt/core.h>

#include "runtime/support/utf8.h"

namespace pwc::frontend::pbc::formats {

DataText::DataText(Machine& machine, const String& string, std::string_view special,
                   const std::vector<plan::Piece>& opened)
    : MarkedText(machine, string.text, special, opened) {
  if (string.sources != nullptr && string.sources->size == string.text.literals().size()) {
    sources_ = string.sources;
  }
}

source::Location DataText::place_of(Extent extent) const {
  if (sources_ == nullptr) {
    return {};
  }
  return sources_->written.origin(static_cast<std::uint32_t>(literal_offset(extent.begin)),
                                  static_cast<std::uint32_t>(literal_offset(extent.end)));
}

source::Position DataText::position_of(std::size_t offset) const {
  const std::string_view before = std::string_view(bytes()).substr(0, offset);
  const std::string_view line = before.substr(before.rfind('\n') + 1);

  return {static_cast<std::uint32_t>(std::ranges::count(before, '\n') + 1),
          static_cast<std::uint32_t>(support::count_characters(line) + 1)};
}

void Reading::move_to(Extent extent) {
  offset_ = extent.begin;
  if (text_.is_from_file()) {
    machine_.place = text_.place_of(extent);
  }
}

diagnostics::Diagnostic Reading::finding(const diagnostics::Rule& rule, std::string message) const {
  constexpr std::int64_t steps_to_word = 200;
  machine_.spend(steps_to_word + static_cast<std::int64_t>(offset_) / Budget::units_per_step);

  if (!text_.is_from_file()) {
    const source::Position position = text_.position_of(offset_);
    message += fmt::format(", at line {} column {} of the text", position.line, position.column);
  }
  return machine_.finding(rule, machine_.place, std::move(message));
}

Extent character_at(std::string_view bytes, std::size_t offset) {
  offset = std::min(offset, bytes.size());
  while (offset > 0 && offset < bytes.size() && support::continues_character(bytes[offset])) {
    --offset;
  }

  std::string_view rest = bytes.substr(offset);
  const bool is_at_end = rest.empty() || rest.starts_with('\n');
  return {offset, offset + (is_at_end ? 0 : support::take_character(rest).bytes.size())};
}

}  // namespace pwc::frontend::pbc::formats
