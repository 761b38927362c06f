// These methods of String deal with prefixes and suffixes.

#include <algorithm>
#include <optional>

#include "compiler/frontend/pbc/builtins/text/matching.h"
#include "compiler/frontend/pbc/builtins/text/methods.h"
#include "compiler/frontend/pbc/builtins/text/strings.h"
#include "compiler/frontend/pbc/partial/text_cursor.h"
#include "compiler/frontend/pbc/partial/text_rules.h"

namespace pwc::frontend::pbc::strings {
namespace {
namespace string_affixes {

bool is_about_start(const Call& call) {
  return call.name == "start_with?" || call.name == "delete_prefix";
}

// The result is empty unless the size is the same on every day.
std::optional<std::size_t> fixed_size(const Witness& witness, const ir::Text& text) {
  std::size_t size = text.literals().size();

  for (const ir::Text::Hole& hole : text.holes()) {
    const std::optional<int> width = fixed_width(witness, hole.piece);
    if (!width) {
      return std::nullopt;
    }
    size += *width;
  }
  return size;
}

// The receiver as the affix would cut it.
struct AffixSplit {
  ir::Text edge;
  ir::Text rest;
};

// With these a date is compared by its numbers. Nothing if it takes a table, or needs none.
std::optional<AffixSplit> halves_for(const Call& call, const ir::Text& affix) {
  Witness& witness = call.machine.witness();
  const ir::Text& text = self_text(call);

  const std::optional<std::size_t> size = fixed_size(witness, text);
  const std::optional<std::size_t> length = fixed_size(witness, affix);
  if (text.is_constant() || !size || !length || *length > *size) {
    return std::nullopt;
  }

  call.machine.spend(static_cast<std::int64_t>(text.bytes() / 16));
  const std::size_t middle = is_about_start(call) ? *length : *size - *length;
  const ir::Text head = slice_bytes(witness, text, 0, middle);
  const ir::Text tail = slice_bytes(witness, text, middle, *size);

  return is_about_start(call) ? AffixSplit{head, tail} : AffixSplit{tail, head};
}

Value plain_has_affix(Call& call) {
  const std::string affix = call.string(0);
  return is_about_start(call) ? self_string(call).starts_with(affix)
                              : self_string(call).ends_with(affix);
}

bool has_affix(const Call& call, const Value& affix) {
  Machine& machine = call.machine;

  if (const Regexp* regexp = affix.as<Regexp>(); regexp != nullptr && is_about_start(call)) {
    return search(machine, call.receiver<String>(), regexp->pattern, {Query::Kind::Anchored}) !=
           nullptr;
  }

  const ir::Text& text = expect_text(machine, affix);
  if (const std::optional<AffixSplit> halves = halves_for(call, text)) {
    return are_equal(machine.witness(), halves->edge, text);
  }

  Call single{machine, call.self, call.name, {affix}};
  return lift_search(single, plain_has_affix).is_truthy();
}

Value has_any_affix(Call& call) {
  return std::ranges::any_of(call.arguments,
                             [&](const Value& affix) { return has_affix(call, affix); });
}

Value plain_delete(Call& call) {
  const std::string_view string = self_string(call);
  const std::size_t length = plain_has_affix(call).is_truthy() ? call.string(0).size() : 0;

  return new_string(call.machine,
                    string.substr(is_about_start(call) ? length : 0, string.size() - length));
}

Value delete_affix(Call& call) {
  const std::optional<AffixSplit> halves = halves_for(call, call.text(0));
  if (!halves) {
    return lift_search(call, plain_delete);
  }

  const bool is_there = are_equal(call.machine.witness(), halves->edge, call.text(0));
  return call.machine.string(is_there ? halves->rest : self_text(call));
}

}  // namespace string_affixes
}  // namespace

void add_string_affixes(Library& library) {
  library.define_class("String").methods.add({
      {"start_with? end_with?", string_affixes::has_any_affix, {0, Arity::any}},
      {"delete_prefix delete_suffix", string_affixes::delete_affix, 1},
      {"delete_prefix! delete_suffix!", in_place_or_nil, 1},
  });
}

}  // namespace pwc::frontend::pbc::strings
