#include <string>

#include "compiler/frontend/pbc/builtins/numbers/exact.h"
#include "compiler/frontend/pbc/builtins/numbers/methods.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc::numbers {
namespace {

ir::Text ratio_text(const Call& call) {
  Machine& machine = call.machine;
  return to_text(machine, machine.send(call.self, "numerator")) + "/" +
         to_text(machine, machine.send(call.self, "denominator"));
}

Value rational_to_s(Call& call) {
  return call.machine.string(ratio_text(call));
}

Value rational_inspect(Call& call) {
  return call.machine.string("(" + ratio_text(call) + ")");
}

}  // namespace

void add_rational(Library& library) {
  library.define_class("Rational")
      .methods.add({
          {"to_s", rational_to_s},
          {"inspect", rational_inspect},
      });
}

}  // namespace pwc::frontend::pbc::numbers
