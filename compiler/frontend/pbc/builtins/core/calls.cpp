#include "compiler/frontend/pbc/builtins/core/calls.h"

#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc {
namespace {

std::pair<Value, Value> clamp_range_ends(Machine& machine, const Value& value) {
  const auto* range = value.as<Range>();
  if (range == nullptr) {
    machine.raise("TypeError",
                  "wrong argument type " + type_name(machine, value) + " (expected Range)");
  }
  if (range->excludes_end && !range->last.is_nil()) {
    machine.raise("ArgumentError", "cannot clamp with an exclusive range");
  }
  return {range->first, range->last};
}

}  // namespace

Call forwarded(const Call& call, const Value& receiver, std::string_view name) {
  call.machine.reserve_elements(call.size(), call.size());
  return {call.machine, receiver, name, call.arguments, call.block, call.has_keywords};
}

Instance& initialized(const Call& call, Instance& instance) {
  Call setup = forwarded(call, instance, "initialize");
  call.machine.send(setup);
  return instance;
}

std::pair<Value, Value> clamp_limits(const Call& call) {
  Machine& machine = call.machine;
  const auto [low, high] =
      call.size() == 2 ? std::pair(call[0], call[1]) : clamp_range_ends(machine, call[0]);

  if (!low.is_nil() && !high.is_nil() && is_greater(machine, low, high)) {
    machine.raise("ArgumentError", "min argument must be smaller than max argument");
  }
  return {low, high};
}

}  // namespace pwc::frontend::pbc
