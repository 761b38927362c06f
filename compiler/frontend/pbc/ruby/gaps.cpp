#include "compiler/frontend/pbc/ruby/gaps.h"

#include <algorithm>
#include <array>
#include <optional>

#include <fmt/core.h>

#include "compiler/frontend/pbc/ruby/errors.h"
#include "compiler/frontend/pbc/ruby/session.h"
#include "compiler/frontend/pbc/ruby/unset.h"
#include "runtime/support/utf8.h"

namespace pwc::frontend::pbc {
namespace {

bool is_from_data(Machine& machine, const Value& value) {
  constexpr auto endings =
      std::to_array<std::string_view>({".yml", ".yaml", ".json", ".csv", ".tsv", ".yml.erb"});

  const auto* string = value.as<String>();
  if (string == nullptr || !string->origin.has_place() ||
      string->origin.file == machine.place.file) {
    return false;
  }

  const std::string& path = machine.session().context.files[string->origin.file].path.native();
  return std::ranges::any_of(endings, [&](std::string_view end) { return path.ends_with(end); });
}

// The first entries may be merged from defaults, and the keys of a row are written in its headers.
std::optional<source::Location> place_in_data(Machine& machine, const Hash& hash) {
  constexpr std::size_t most_entries_tried = 4;
  const std::vector<Hash::Entry>& entries = hash.entries();

  for (std::size_t back = 1; back <= std::min(entries.size(), most_entries_tried); ++back) {
    const Hash::Entry& entry = entries[entries.size() - back];

    for (const Value& part : {entry.value, entry.key}) {
      if (is_from_data(machine, part)) {
        return part.as<String>()->origin;
      }
    }
  }
  return std::nullopt;
}

}  // namespace

// The cause of a gap names no variable, and has the note as its help.
Value make_gap(Machine& machine, source::Location place, std::string note) {
  machine.reserve_bytes(0, sizeof(Unset) + note.size());
  return Nil{&*machine.session().unset_reads.insert({"", place, std::move(note)}).first};
}

Value gap_for_key(Machine& machine, const Hash& hash, const Value& key) {
  constexpr std::size_t longest_key_shown = 100;

  const auto* symbol = key.as<Symbol>();
  const auto* string = key.as<String>();
  const ir::Text* name = symbol != nullptr   ? &symbol->text
                         : string != nullptr ? &string->text
                                             : nullptr;

  const std::optional<source::Location> place =
      name != nullptr && name->is_constant() ? place_in_data(machine, hash) : std::nullopt;
  if (!place) {
    return {};
  }

  std::string note =
      fmt::format("the Hash that holds this has no key `{}{}`", symbol != nullptr ? ":" : "",
                  support::shortened(*name->constant(), longest_key_shown));

  const Value& other = hash.entries().back().key;
  if (symbol != nullptr ? other.is<String>() : other.is<Symbol>()) {
    note += symbol != nullptr ? ", and its keys are Strings" : ", and its keys are Symbols";
  }
  return make_gap(machine, *place, std::move(note));
}

bool is_gap(const Value& value) {
  return cause_of(value) != nullptr && cause_of(value)->name.empty();
}

void add_note_of_gap(diagnostics::Diagnostic& finding, const Value& value) {
  if (is_gap(value)) {
    finding.notes.insert(finding.notes.begin(), {cause_of(value)->help, cause_of(value)->place});
  }
}

void raise_about(Machine& machine, const Value& value, std::string_view type,
                 const ir::Text& message) {
  try {
    machine.raise(type, message);
  } catch (RubyError& error) {
    add_note_of_gap(error.finding, value);
    throw;
  }
}

}  // namespace pwc::frontend::pbc
