#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "compiler/frontend/pbc/ruby/frame.h"
#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc {

// `owner::name` is the owner's own constant, or an inherited one.
std::optional<Value> find_constant_in(Machine& machine, Class& owner, std::string_view name);

// This looks up a name that stands alone, in code that `nesting` encloses.
std::optional<Value> find_constant_around(Machine& machine, const Nesting* nesting,
                                          std::string_view name);

void set_constant(Machine& machine, Class& owner, std::string_view name, const Value& value);

// No `rescue` takes this, since Ruby may well have the constant. `owner` is null for a name alone.
[[noreturn]] void fail_on_constant(Machine& machine, Class* owner, std::string_view name);

}  // namespace pwc::frontend::pbc
