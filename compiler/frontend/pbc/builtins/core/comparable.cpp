#include "compiler/frontend/pbc/builtins/core/calls.h"
#include "compiler/frontend/pbc/builtins/core/core.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc {
namespace {
namespace comparable {

Value less(Call& call) {
  return is_less(call.machine, call.self, call[0]);
}

Value at_most(Call& call) {
  return !is_greater(call.machine, call.self, call[0]);
}

Value greater(Call& call) {
  return is_greater(call.machine, call.self, call[0]);
}

Value at_least(Call& call) {
  return !is_less(call.machine, call.self, call[0]);
}

Value equal(Call& call) {
  const std::optional<ir::Number> order = order_of(call.machine, call.self, call[0]);
  return order && call.machine.witness().equal(*order, 0);
}

Value is_between(Call& call) {
  return !is_less(call.machine, call.self, call[0]) &&
         !is_greater(call.machine, call.self, call[1]);
}

Value clamp(Call& call) {
  Machine& machine = call.machine;
  const auto [low, high] = clamp_limits(call);

  if (!low.is_nil() && is_less(machine, call.self, low)) {
    return low;
  }
  return !high.is_nil() && is_greater(machine, call.self, high) ? high : call.self;
}

}  // namespace comparable
}  // namespace

void add_comparable(Library& library) {
  library.define_module("Comparable")
      .methods.add({
          {"<", comparable::less, 1},
          {"<=", comparable::at_most, 1},
          {">", comparable::greater, 1},
          {">=", comparable::at_least, 1},
          {"==", comparable::equal, 1},
          {"between?", comparable::is_between, 2},
          {"clamp", comparable::clamp, {1, 2}},
      });
}

}  // namespace pwc::frontend::pbc
