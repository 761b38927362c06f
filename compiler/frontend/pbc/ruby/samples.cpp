#include "compiler/frontend/pbc/ruby/samples.h"

#include "compiler/frontend/pbc/ruby/exceptions.h"
#include "compiler/frontend/pbc/ruby/lift.h"

namespace pwc::frontend::pbc {
namespace {

using ShapeKind = ShapeStep::Kind;

constexpr std::int64_t nanoseconds_per_second = 1'000'000'000;

constexpr std::int64_t steps_for_a_refusal = 200;

Sample unknown_sample() {
  return {.shape = {{ShapeKind::Unknown}}};
}

bool add_scalar(Sample& sample, const Value& value) {
  const auto add_number = [&](ShapeKind kind, ir::Number number, std::int64_t detail = 0) {
    sample.shape.push_back({kind, detail});
    sample.numbers.push_back(number.expect_constant());
  };

  if (value.is_nil() || value.is<bool>()) {
    sample.shape.push_back(
        {value.is_nil() ? ShapeKind::Nil : ShapeKind::Boolean, value.is_truthy()});
  } else if (const auto* integer = value.as<Integer>()) {
    add_number(ShapeKind::Integer, *integer);
  } else if (const auto* real = value.as<Float>()) {
    add_number(ShapeKind::Float, real->bits);
  } else if (const auto* ratio = value.as<Rational>()) {
    add_number(ShapeKind::Rational, ratio->numerator, ratio->denominator);
  } else if (const auto* date = value.as<Date>()) {
    add_number(ShapeKind::Date, date->day);
  } else if (const auto* time = value.as<Time>()) {
    const auto kind = static_cast<std::int64_t>(time->kind);
    add_number(ShapeKind::Time, time->wall, kind * nanoseconds_per_second + time->nanoseconds);
    sample.numbers.push_back(time->instant.expect_constant());
  } else if (const auto* string = value.as<String>()) {
    sample.shape.push_back({ShapeKind::String});
    sample.strings.push_back(string->text.expect_constant());
  } else if (const auto* symbol = value.as<Symbol>()) {
    sample.shape.push_back({ShapeKind::Symbol});
    sample.strings.push_back(symbol->text.expect_constant());
  } else {
    return false;
  }
  return true;
}

bool add_value(Machine& machine, Sample& sample, const Value& value) {
  auto* array = value.as<Array>();
  if (array == nullptr) {
    // An operand's `to_str` or the like may have brought the date into the result.
    return is_constant(machine, value) && add_scalar(sample, value);
  }

  const Machine::NestingLevel level(machine);
  sample.shape.push_back({ShapeKind::Array, std::ssize(array->items(machine))});

  for (const Value& element : array->items(machine)) {
    if (!add_value(machine, sample, element)) {
      return false;
    }
  }
  return true;
}

class ValueBuilder {
 public:
  ValueBuilder(Machine& machine, const Outcome& outcome)
      : machine_(machine),
        step_(outcome.shape.begin()),
        number_(outcome.numbers.begin()),
        text_(outcome.texts.begin()) {}

  Value next() {
    const ShapeStep& step = *step_++;

    switch (step.kind) {
      case ShapeKind::Boolean:
        return step.detail != 0;
      case ShapeKind::Integer:
        return *number_++;
      case ShapeKind::Float:
        return Float{*number_++};
      case ShapeKind::Rational:
        return Rational{*number_++, step.detail};
      case ShapeKind::Date:
        return Date{*number_++};
      case ShapeKind::Time:
        return next_time(step.detail);
      case ShapeKind::String:
        return machine_.string(*text_++);
      case ShapeKind::Symbol:
        return machine_.symbol(*text_++);
      case ShapeKind::Array:
        return next_array(step.detail);
      case ShapeKind::Raised:
        machine_.raise(step.exception, *text_);
      default:
        return {};
    }
  }

 private:
  Value next_time(std::int64_t detail) {
    const ir::Number wall = *number_++;
    const ir::Number instant = *number_++;
    return machine_.make<Time>(static_cast<Time::Kind>(detail / nanoseconds_per_second), wall,
                               instant, static_cast<std::int32_t>(detail % nanoseconds_per_second));
  }

  Value next_array(std::int64_t size) {
    std::vector<Value> elements(size);
    for (Value& element : elements) {
      element = next();
    }
    return machine_.array(std::move(elements));
  }

  Machine& machine_;
  Shape::const_iterator step_;
  std::vector<ir::Number>::const_iterator number_;
  std::vector<ir::Text>::const_iterator text_;
};

}  // namespace

Sample take_sample(Call& call, Function function) {
  try {
    Sample sample;
    return add_value(call.machine, sample, function(call)) ? sample : unknown_sample();
  } catch (const RubyError& error) {
    const Instance& exception = *error.exception.as<Instance>();
    return {.shape = {{ShapeKind::Raised, 0, exception.class_name()}},
            .strings = {expect_word(call.machine, exception.get(exception_message))}};
  } catch (const Fatal&) {
    // It may be for a day that never gets here. If one does, the call is made again in earnest.
    call.machine.witness().tabulator().budget().spend(steps_for_a_refusal);
    return unknown_sample();
  }
}

Value value_of_outcome(Machine& machine, const Outcome& outcome) {
  return ValueBuilder(machine, outcome).next();
}

}  // namespace pwc::frontend::pbc
