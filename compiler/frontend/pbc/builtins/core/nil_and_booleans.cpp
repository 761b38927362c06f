#include "compiler/frontend/pbc/builtins/core/core.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/ruby/unset.h"

namespace pwc::frontend::pbc {
namespace {
namespace truth {

Value to_s(Call& call) {
  return call.machine.frozen_string(to_text(call.machine, call.self));
}

Value name(Call& call) {
  expect_set(call.machine, call.self);
  return call.self.is_nil() ? call.machine.string("nil") : to_s(call);
}

Value both(Call& call) {
  return call.self.is_truthy() && call[0].is_truthy();
}

Value either(Call& call) {
  return call.self.is_truthy() || call[0].is_truthy();
}

Value one_of(Call& call) {
  return call.self.is_truthy() != call[0].is_truthy();
}

Value zero(Call& call) {
  warn_if_unset(call.machine, call.self);

  if (call.name == "to_f") {
    return Float::of(0);
  }
  return call.name == "to_r" ? Value(Rational{0, 1}) : Value(0);
}

}  // namespace truth
}  // namespace

void add_nil_and_booleans(Library& library) {
  for (const std::string_view type : {"NilClass", "TrueClass", "FalseClass"}) {
    library.define_class(type).methods.add({
        {"to_s", truth::to_s, 0},
        {"inspect", truth::name, 0},
        {"&", truth::both, 1},
        {"|", truth::either, 1},
        {"^", truth::one_of, 1},
    });
  }

  library.define_class("NilClass")
      .methods.add({
          {"to_a", [](Call& call) -> Value { return call.machine.array(); }, 0},
          {"to_h", [](Call& call) -> Value { return call.machine.hash(); }, 0},
          {"to_i to_f to_r", truth::zero, 0},
      });
  library.define_class("NilClass").methods.refuse("to_c rationalize", "");
}

}  // namespace pwc::frontend::pbc
