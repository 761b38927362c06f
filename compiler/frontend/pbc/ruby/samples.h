// The result of a call is taken apart into a shape and leaves, so that it can leave its evaluation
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

    // The value cannot be taken apart.
    Unknown
  };

  Kind kind = Kind::Nil;

  // The detail is a truth, a denominator, a kind of time and its nanoseconds, or how many elements
  // follow.
  std::int64_t detail = 0;

  // This names the class of what was raised.
  std::string_view exception;

  auto operator<=>(const ShapeStep&) const = default;
};

using Shape = std::vector<ShapeStep>;

// A sample is the result of one call on constants.
struct Sample {
  Shape shape;
  std::vector<std::int64_t> numbers;
  std::vector<std::string> strings;
};

// An outcome joins the results of all the days that give one shape.
struct Outcome {
  Shape shape;
  std::vector<ir::Number> numbers;
  std::vector<ir::Text> texts;

  bool is_known() const { return shape.back().kind != ShapeStep::Kind::Unknown; }
};

Sample take_sample(Call& call, Function function);

// If the outcome is an exception, it is raised.
Value value_of_outcome(Machine& machine, const Outcome& outcome);

}  // namespace pwc::frontend::pbc
