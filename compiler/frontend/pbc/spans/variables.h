// The body of a loop over a span may set an older variable, or add to it. The change is held back
// until the loop is over: see symbolic_loop.h.

#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc::spans {

inline bool is_in_loop(const Machine& machine) {
  return machine.state.writes != nullptr;
}

// This tells whether a loop has to hold back a change to something with the serial.
bool is_held_back(const Machine& machine, std::uint32_t serial);

// This does `slot = value`, in or outside a loop, for a variable of a frame with the serial.
void assign(Machine& machine, std::uint32_t serial, LazyValue& slot, const Value& value);

// This does `slot += more` for an Integer, a String or an Array, and `slot -= more` for an Integer.
// The slot must be held back. It gives a Pending for the result, or nothing in any other case.
std::optional<LazyValue> accumulate(Machine& machine, LazyValue& slot, std::string_view operation,
                                    const std::function<Value()>& more);

// This does a round of `inject` whose block adds to an Integer. `total` must be held back. It is
// false, with nothing done, for any other total.
bool try_inject(Machine& machine, Proc* block, LazyValue& total, const Value& element);

// This does `total + term` in the block of such an `inject`. It gives nothing for any other value.
std::optional<LazyValue> add_to_running_total(Machine& machine, const LazyValue& total,
                                              const std::function<Value()>& term);

}  // namespace pwc::frontend::pbc::spans
