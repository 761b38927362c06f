// An `ENV` value or a `$global` that is not set is a nil which knows where it was read. It can be
// passed around, tested and given a default like any other, but it cannot become text.

#pragma once

#include <compare>
#include <string>

#include "compiler/frontend/pbc/ruby/value.h"
#include "compiler/source/location.h"

namespace pwc::frontend::pbc {

class Machine;
struct Call;

struct Unset {
  // The name reads like `ENV['QUEUE']` or `$bucket`.
  std::string name;

  source::Location place;
  std::string help;

  auto operator<=>(const Unset&) const = default;
};

// `ENV` has this as its default proc.
Value unset_environment_value(Call& call);

bool is_environment(const Value& value);

Value unset_global(Machine& machine, const std::string& name, source::Location place);

// The cause is null for any value but an unset one.
inline const Unset* cause_of(const Value& value) {
  const Nil* nil = value.as<Nil>();
  return nil != nullptr ? nil->cause : nullptr;
}

// An unset value fails this check. Call it where nil would silently count as no text or no setting.
void expect_set(Machine& machine, const Value& value);

// All that a list holds is checked in the same way, before its nils are dropped.
void expect_all_set(Machine& machine, const Value& value);

// An unset value gets only a warning where it counts as 0.
void warn_if_unset(Machine& machine, const Value& value);

}  // namespace pwc::frontend::pbc
