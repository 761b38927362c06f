// The result of a call, taken apart into a shape and leaves, so that it can leave its evaluation
// and the results of many calls can be put together leaf by leaf.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc {

struct ShapeStep {
  enum class Kind : std::uint8_t {
    Nil,
    Boolean,
    Integer,
    Float,
    Rational,
    Date,
    Time,
    String,
    Symbol,
    Array,
    Raised,

    // What cannot be taken apart.
    Unknown
  };

  Kind kind = Kind::Nil;

  // A truth, a denominator, a kind of time and its nanoseconds, or how many elements follow.
  std::int64_t detail = 0;

  // The class of what was raised.
  std::string_view exception;

  auto operator<=>(const ShapeStep&) const = default;
};

using Shape = std::vector<ShapeStep>;

// Of one call on constants.
struct Sample {
  Shape shape;
  std::vector<std::int64_t> numbers;
  std::vector<std::string> strings;
};

// Of the calls on all the days that give one shape.
struct Outcome {
  Shape shape;
  std::vector<ir::Number> numbers;
  std::vector<ir::Text> texts;

  bool is_known() const { return shape.back().kind != ShapeStep::Kind::Unknown; }
};

Sample take_sample(Call& call, Function function);

// Gives the value, or raises the exception.
Value value_of_outcome(Machine& machine, const Outcome& outcome);

}  // namespace pwc::frontend::pbc
