#include "compiler/frontend/pbc/builtins/files/marked_text.h"

#include <algorithm>
#include <array>
#include <iterator>

#include "compiler/frontend/pbc/builtins/text/strings.h"
#include "compiler/frontend/pbc/builtins/text/symbolic_text.h"
#include "compiler/frontend/pbc/partial/text_rules.h"
#include "compiler/frontend/pbc/syntax/characters.h"
#include "compiler/frontend/pbc/syntax/code.h"
#include "runtime/support/utf8.h"

namespace pwc::frontend::pbc::files {
namespace {

// The marks are those of generated code, each a character of Unicode's last plane.
constexpr char mark_lead = '\xF4';
constexpr std::size_t mark_size = 4;

// A text may have such a character itself, or an escape of YAML or JSON for one.
bool may_spell_mark(const ir::Text& text) {
  constexpr auto spellings = std::to_array<std::string_view>({"\xF4", "\\U0010", "\\udb", "\\uDB"});

  return std::ranges::any_of(spellings, [&](std::string_view spelling) {
    return text.literals().find(spelling) != std::string_view::npos;
  });
}

}  // namespace

MarkedText::MarkedText(Machine& machine, const ir::Text& text, std::string_view special,
                       const std::vector<plan::Piece>& opened)
    : may_mark_(text.is_constant() || !may_spell_mark(text)) {
  machine.spend(std::ssize(text.literals()) / Budget::copied_bytes_per_step);

  for (std::size_t index = 0; index < text.holes().size(); ++index) {
    bytes_ += text.literal_before(index);

    const std::size_t begin = bytes_.size();
    add_hole(machine, text.holes()[index].piece, special, opened);
    stretches_.push_back({begin, bytes_.size(), text.holes()[index].position});
  }
  bytes_ += text.literal_before(text.holes().size());
}

void MarkedText::add_hole(Machine& machine, const plan::Piece& hole, std::string_view special,
                          const std::vector<plan::Piece>& opened) {
  machine.spend(1 + std::ssize(opened));
  const ir::Text alone = ir::Text().append_hole(hole);

  const bool is_secret = std::holds_alternative<plan::Call>(hole);
  if (may_mark_ && marks_.size() < max_holes && std::ranges::count(opened, hole) == 0 &&
      (is_secret || !strings::may_contain(machine, alone, special))) {
    if (!is_empty(machine.witness(), alone)) {
      marks_.push_back({bytes_.size(), hole});
      bytes_ += hole_marker(marks_.size() - 1);
    }
    return;
  }

  const ir::Text inner = open_hole(machine.witness(), hole);
  for (std::size_t index = 0; index < inner.holes().size(); ++index) {
    strings::grow(machine, bytes_, inner.literal_before(index));
    add_hole(machine, inner.holes()[index].piece, special, opened);
  }
  strings::grow(machine, bytes_, inner.literal_before(inner.holes().size()));
}

bool MarkedText::has_mark(std::string_view part) const {
  return !marks_.empty() && part.find(mark_lead) != std::string_view::npos;
}

ir::Text MarkedText::restored(std::string_view part) const {
  ir::Text text;
  while (has_mark(part)) {
    const std::size_t begin = part.find(mark_lead);
    text.append_literal(part.substr(0, begin));
    part.remove_prefix(begin);

    const support::Character mark = support::take_character(part);
    const std::size_t index = mark.code.value_or(0) - syntax::first_hole;
    index < marks_.size() ? text.append_hole(marks_[index].hole) : text.append_literal(mark.bytes);
  }

  text.append_literal(part);
  return text;
}

const plan::Piece* MarkedText::hole_at(std::size_t offset) const {
  const auto next = std::ranges::upper_bound(marks_, offset, {}, &Mark::offset);
  const bool is_covered = next != marks_.begin() && offset < std::prev(next)->offset + mark_size;
  return is_covered ? &std::prev(next)->hole : nullptr;
}

std::size_t MarkedText::literal_offset(std::size_t offset) const {
  const auto next = std::ranges::upper_bound(stretches_, offset, {}, &Stretch::begin);
  if (next == stretches_.begin()) {
    return offset;
  }

  const Stretch& last = *std::prev(next);
  return last.position + std::max(offset, last.end) - last.end;
}

}  // namespace pwc::frontend::pbc::files
