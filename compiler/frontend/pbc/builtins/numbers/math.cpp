#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <string>

#include "compiler/frontend/pbc/builtins/numbers/exact.h"
#include "compiler/frontend/pbc/builtins/numbers/methods.h"
#include "compiler/frontend/pbc/ruby/lift.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc::numbers {
namespace {

struct RealFunction {
  std::string_view name;
  double (*apply)(double);

  // These bound the function's domain.
  double least = -HUGE_VAL;
  double most = HUGE_VAL;
};

// Ruby refines the C library's result by a step of Newton's method.
double cube_root(double real) {
  const double root = std::cbrt(real);
  return std::isfinite(root) && root != 0 ? (2 * root + real / root / root) / 3 : root;
}

const std::array<RealFunction, 20> real_functions = {{
    {"sqrt", std::sqrt, 0},     {"cbrt", cube_root},        {"exp", std::exp},
    {"log", std::log, 0},       {"log2", std::log2, 0},     {"log10", std::log10, 0},
    {"sin", std::sin},          {"cos", std::cos},          {"tan", std::tan},
    {"asin", std::asin, -1, 1}, {"acos", std::acos, -1, 1}, {"atan", std::atan},
    {"sinh", std::sinh},        {"cosh", std::cosh},        {"tanh", std::tanh},
    {"asinh", std::asinh},      {"acosh", std::acosh, 1},   {"atanh", std::atanh, -1, 1},
    {"erf", std::erf},          {"erfc", std::erfc},
}};

double real_argument(const Call& call, std::size_t index) {
  if (!is_number(call[index])) {
    call.machine.raise("TypeError",
                       "can't convert " + type_name(call.machine, call[index]) + " into Float");
  }
  return to_double(call[index]);
}

// The name of the call says which function is applied.
double apply_to_argument(const Call& call, std::size_t index) {
  const RealFunction& function = *std::ranges::find(real_functions, call.name, &RealFunction::name);
  const double real = real_argument(call, index);

  if (real < function.least || real > function.most) {
    call.machine.raise("Math::DomainError",
                       "Numerical argument is out of domain - " + std::string(call.name));
  }
  return function.apply(real);
}

Value real_function(Call& call) {
  return Float::of(apply_to_argument(call, 0));
}

Value logarithm(Call& call) {
  const double natural = apply_to_argument(call, 0);
  return Float::of(call.size() == 1 ? natural : natural / apply_to_argument(call, 1));
}

Value hypotenuse(Call& call) {
  return Float::of(std::hypot(real_argument(call, 0), real_argument(call, 1)));
}

Value angle_of(Call& call) {
  return Float::of(std::atan2(real_argument(call, 0), real_argument(call, 1)));
}

// The receiver is the module, or whatever includes it, and does not matter.
template <Function function>
Value module_function(Call& call) {
  call.self = {};
  return lift(call, function);
}

void add_functions(MethodTable& methods) {
  for (const RealFunction& function : real_functions) {
    if (function.name != "log") {
      methods.add({{function.name, module_function<real_function>, 1}});
    }
  }

  methods.add({
      {"log", module_function<logarithm>, {1, 2}},
      {"hypot", module_function<hypotenuse>, 2},
      {"atan2", module_function<angle_of>, 2},
  });
  methods.refuse("frexp ldexp gamma lgamma", "work the number out beforehand, and write it here");
}

}  // namespace

void add_math(Library& library) {
  BuiltinClass& math = library.define_module("Math");

  add_functions(math.methods);
  add_functions(math.class_methods);
  math.constants["PI"] = [](Machine&) { return Float::of(std::numbers::pi); };
  math.constants["E"] = [](Machine&) { return Float::of(std::numbers::e); };

  library.define_class("Math::DomainError").parent = "ArgumentError";
}

}  // namespace pwc::frontend::pbc::numbers
