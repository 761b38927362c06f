// A gap is a nil that stands for what a data file lacks: a key, a value or a field. It is as good
// as any other nil, but an error about it can show the line of the data.

#pragma once

#include <string>
#include <string_view>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc {

// The note is what such an error says at `place`.
Value make_gap(Machine& machine, source::Location place, std::string note);

// The result is a plain nil unless the hash is from a data file.
Value gap_for_key(Machine& machine, const Hash& hash, const Value& key);

bool is_gap(const Value& value);

// Nothing is added unless the value is a gap.
void add_note_of_gap(diagnostics::Diagnostic& finding, const Value& value);

// This is `Machine::raise` for an error that `value` has caused.
[[noreturn]] void raise_about(Machine& machine, const Value& value, std::string_view type,
                              const ir::Text& message);

}  // namespace pwc::frontend::pbc
