// Finding and calling methods. `Machine::send` is the usual way in.

#pragma once

#include <string>
#include <vector>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc {

Value invoke(const Method& method, Call& call);

// A call with a written receiver, which Kernel's functions do not answer.
Value send_public(Call& call);

// The same call, made to the next class that has the method after `owner`.
Value send_super(Class& owner, Call& call);

// What a finding says of a missing method, where the caller knows better than the default.
struct MissingMethod {
  std::string message;
  std::string help;

  // Candidates for the near match, besides the receiver's methods.
  std::vector<std::string> more_names;
};

[[noreturn]] void raise_no_method(const Call& call, const MissingMethod& missing = {});

void check_arity(Machine& machine, std::size_t given, Arity arity);

// The Proc that `&value` passes. Null for nil.
Proc* to_block(Machine& machine, const Value& value);

}  // namespace pwc::frontend::pbc
