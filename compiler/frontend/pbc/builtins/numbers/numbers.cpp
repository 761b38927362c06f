#include "compiler/frontend/pbc/builtins/numbers/numbers.h"

#include "compiler/frontend/pbc/builtins/numbers/methods.h"

namespace pwc::frontend::pbc {

void add_numbers(Library& library) {
  BuiltinClass& numeric = library.define_class("Numeric");
  numeric.includes.emplace_back("Comparable");
  numeric.methods.refuse("angle arg phase i polar rect rectangular to_c",
                         "pwc has no complex numbers");
  numeric.methods.refuse("rationalize", "use `to_r` or `Rational(numerator, denominator)`");
  numeric.methods.refuse("byte bytes kilobyte kilobytes megabyte megabytes gigabyte gigabytes",
                         "multiply by 1024");

  for (const std::string_view name : {"Integer", "Float", "Rational"}) {
    BuiltinClass& type = library.define_class(name);
    type.parent = "Numeric";

    numbers::add_operators(type.methods);
    numbers::add_comparisons(type.methods);
    numbers::add_rounding(type.methods);
    numbers::add_numeric(type.methods);
  }

  library.refuse("Complex BigDecimal", "use an Integer, a Rational or a Float");

  numbers::add_integer(library);
  numbers::add_float(library);
  numbers::add_rational(library);
  numbers::add_loops(library);
  numbers::add_conversions(library);
  numbers::add_math(library);
}

}  // namespace pwc::frontend::pbc
