// Lifting carries a function that is written for constants over values that depend on the date.

#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc {

// A value is constant if nothing in it, or in the arrays, hashes and ranges within it, depends on
// the date.
bool is_constant(Machine& machine, const Value& value);

// The result is a copy with all of that pinned, or the value itself if it is constant.
Value pinned(Machine& machine, const Value& value);

// `function` is called with constants only. It must change nothing, ignore the block, and depend on
// nothing but the call's name, receiver and arguments. Constant operands cost nothing extra.
//
// Trait::Pure runs it for every day of the project's range, once a project, and makes tables of the
// results. That takes some 20 ms and gives a plan that is exact but opaque, so what people commonly
// do to a date deserves a rule of its own that keeps the closed form.
//
// Trait::DigitBlind promises more: the function would do the same if a digit in one of its strings
// were another. `strip` and `split("-")` are blind; `to_i` and `delete("0")` are not. The digits of
// a date then keep their closed form, at no cost.
//
// A result may be nil, a boolean, a number, a Date, a Time, a String, a Symbol, or an array of
// those. For any other, the operands are pinned.
Value lift(Call& call, Function function, Trait trait = Trait::Pure);

// This gives the same number, as a table if it has grown costly to evaluate.
ir::Number tabulated_if_costly(Machine& machine, ir::Number number);

}  // namespace pwc::frontend::pbc
