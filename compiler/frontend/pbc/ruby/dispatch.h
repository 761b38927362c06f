// These functions find and call methods. `Machine::send` is the usual way in.

#pragma once

#include <string>
#include <vector>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc {

Value invoke(const Method& method, Call& call);

// The call has a written receiver, so Kernel's functions do not answer it.
Value send_public(Call& call);

// The call goes to the next class after `owner` that has the method.
Value send_super(Class& owner, Call& call);

// A caller that knows better than the default can word the finding about a missing method.
struct MissingMethod {
  std::string message;
  std::string help;

  // These are candidates for the near match, besides the receiver's methods.
  std::vector<std::string> more_names;

  // No other methods can exist than those that pwc knows, so a slip may have only one meaning.
  bool are_all_known = false;
};

[[noreturn]] void raise_no_method(const Call& call, const MissingMethod& missing = {});

void check_arity(Machine& machine, std::size_t given, Arity arity);

// The result is the Proc that `&value` passes, or null for nil.
Proc* to_block(Machine& machine, const Value& value);

}  // namespace pwc::frontend::pbc
