#include "compiler/frontend/oozie/el/evaluate.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "compiler/frontend/oozie/el/coercion.h"
#include "compiler/frontend/oozie/el/deferred.h"
#include "compiler/frontend/oozie/el/operators.h"
#include "compiler/frontend/oozie/el/string_functions.h"
#include "compiler/frontend/oozie/el/symbolic.h"
#include "runtime/el/calls.h"

namespace pwc::frontend::oozie::el {
namespace {

// The limit is well within what a plan allows, which leaves room for what is built on the value.
constexpr std::int64_t max_cost = 2000;

// The result is `a.b-c` as it was written, if the expression is nothing but such a name.
std::optional<std::string> as_property_name(const Expression& expression) {
  if (expression.kind == Expression::Kind::Variable) {
    return expression.text;
  }

  const bool is_dot = expression.kind == Expression::Kind::Index &&
                      expression.operands[1].kind == Expression::Kind::String;
  const bool is_dash = expression.kind == Expression::Kind::Binary && expression.text == "-" &&
                       expression.operands[0].range.end + 1 == expression.operands[1].range.begin;
  if (!is_dot && !is_dash) {
    return std::nullopt;
  }

  const std::optional<std::string> head = as_property_name(expression.operands[0]);
  const std::optional<std::string> tail =
      is_dot ? expression.operands[1].text : as_property_name(expression.operands[1]);
  return head && tail ? std::optional(*head + (is_dot ? "." : "-") + *tail) : std::nullopt;
}

class Evaluator {
 public:
  Evaluator(Phase phase, Scope& scope, ir::Program& program, std::uint32_t offset)
      : phase_(phase), scope_(scope), program_(program), offset_(offset) {}

  Value evaluate_to_string(const Expression& expression) {
    const Value value = evaluate_to_use(expression);

    return guarded(expression, [&] {
      return value.is_known() ? Value::of_string(to_text(program_, value), value.meaning) : value;
    });
  }

 private:
  using Kind = Expression::Kind;

  template <class Step>
  Value guarded(const Expression& expression, Step step) {
    try {
      return step();
    } catch (const EvaluationError& error) {
      scope_.refuse(error, range_of(expression), is_dead_);
    } catch (const pwc::el::CallError& error) {
      scope_.refuse({error.what()}, range_of(expression), is_dead_);
    } catch (const Inexpressible& reason) {
      if (!is_skipping_) {
        scope_.give_up(reason, range_of(expression));
      }
    }
    return {};
  }

  Value evaluate(const Expression& expression) {
    return guarded(expression, [&] { return within_limits(dispatch(expression)); });
  }

  // The value is going to be a text or a number, which null is not.
  Value evaluate_to_use(const Expression& expression) {
    Value value = evaluate(expression);
    if (value.kind == Value::Kind::Null) {
      scope_.use_null(range_of(expression));
    }
    return value;
  }

  // An arm that may not be taken reads no variable, but its functions and literals must still fit.
  void skip(const Expression& expression) {
    const bool was_skipping = std::exchange(is_skipping_, true);
    evaluate(expression);
    is_skipping_ = was_skipping;
  }

  void skip_dead_arm(const Expression& expression) {
    const bool was_dead = std::exchange(is_dead_, true);
    skip(expression);
    is_dead_ = was_dead;
  }

  Value evaluate_uncertain(const Expression& expression) {
    const bool was_certain = std::exchange(is_certain_, false);
    Value value = evaluate(expression);
    is_certain_ = was_certain;
    return value;
  }

  // The closed form is used if there is one. Otherwise the run does the work, if the place allows.
  template <class Now, class Later>
  Value now_or_later(const std::vector<Value>& operands, Now now, Later later) const {
    if (std::ranges::any_of(operands, &Value::is_deferred)) {
      return later();
    }

    try {
      return now();
    } catch (const Inexpressible&) {
      if (phase_ != Phase::Workflow && phase_ != Phase::Configuration) {
        throw;
      }
    }
    return later();
  }

  Value within_limits(Value value) const {
    scope_.count(value);
    require_text_size(value.text.literals().size() + value.text.holes().size());

    const ir::Algebra& algebra = program_.algebra();
    if (std::max(algebra.cost(value.number), algebra.cost(value.meaning.operands[0])) > max_cost) {
      throw Inexpressible{"an expression as involved as this", Inexpressible::Cause::Limit};
    }
    return value;
  }

  Value dispatch(const Expression& expression) {
    switch (expression.kind) {
      case Kind::Null:
        return Value::null();
      case Kind::Boolean:
        return Value::of_boolean(expression.text == "true" ? 1 : 0);
      case Kind::Integer:
      case Kind::Real:
        return to_number(program_, Value::of_string(expression.text));
      case Kind::String:
        return Value::of_string(expression.text);
      case Kind::Variable:
        return is_skipping_ ? Value()
                            : scope_.variable(expression.text, range_of(expression), is_certain_);
      case Kind::Call:
        return evaluate_call(expression);
      case Kind::Index:
        return evaluate_index(expression);
      case Kind::Conditional:
        return evaluate_conditional(expression);
      default:
        return evaluate_operator(expression);
    }
  }

  // Oozie looks for the functions as it parses, so it misses one in any arm.
  const Signature* signature_of(const Expression& call) {
    const Signature* signature = find_signature(call.text, phase_);
    if (signature == nullptr) {
      call_foreign_function(call);
      return nullptr;
    }

    const std::size_t wanted = signature->parameters.size();
    if (call.operands.size() != wanted) {
      scope_.refuse({fmt::format("`{}` takes {} argument{}, not {}", call.text, wanted,
                                 wanted == 1 ? "" : "s", call.operands.size())},
                    range_of(call), false);
      return nullptr;
    }
    return signature;
  }

  void call_foreign_function(const Expression& call) {
    try {
      const Inexpressible reason = scope_.foreign_function(call.text, range_of(call));
      if (!is_skipping_) {
        scope_.give_up(reason, range_of(call));
      }
    } catch (const EvaluationError& error) {
      scope_.refuse(error, range_of(call), false);
      return;
    }

    for (const Expression& operand : call.operands) {
      evaluate(operand);
    }
  }

  void require_quotes(std::string_view function, const Expression& operand) {
    const std::optional<std::string> name = as_property_name(operand);

    if (name && !is_skipping_ && scope_.lacks_quotes(function, *name)) {
      throw EvaluationError{
          .message = fmt::format("`{}` lacks its quotes, so it is read as a variable", *name),
          .help = fmt::format("write `'{}'`", *name),
          .replacement = fmt::format("'{}'", *name)};
    }
  }

  Value evaluate_argument(std::string_view function, const Expression& operand, char type) {
    return guarded(operand, [&] {
      if (type == 's') {
        require_quotes(function, operand);
      }
      return as_parameter(type == 'o' ? evaluate(operand) : evaluate_to_use(operand), type);
    });
  }

  Value evaluate_call(const Expression& expression) {
    const Signature* signature = signature_of(expression);
    if (signature == nullptr) {
      return {};
    }

    Call call{signature->name, {}, scope_.locate(range_of(expression))};
    call.arguments.reserve(expression.operands.size());
    for (std::size_t index = 0; index < expression.operands.size(); ++index) {
      call.arguments.push_back(
          evaluate_argument(call.name, expression.operands[index], signature->parameters[index]));
    }

    if (is_skipping_ || !std::ranges::all_of(call.arguments, &Value::is_known)) {
      return {};
    }

    const auto now = [&] { return scope_.call(call, range_of(expression)); };
    const bool looks_at_text =
        call.name == "trim" || call.name == "replaceAll" || call.name == "appendAll";
    if (!looks_at_text && (call.name != "firstNotNull" || !call.arguments[0].is_deferred())) {
      return now();
    }
    return now_or_later(call.arguments, now,
                        [&] { return defer_call(program_, call.name, call.arguments); });
  }

  Value as_parameter(const Value& argument, char type) const {
    if (!argument.is_known() || type == 'o') {
      return argument;
    }
    if (type == 's') {
      return Value::of_string(to_text(program_, argument), argument.meaning);
    }

    if (argument.is_deferred()) {
      throw Inexpressible{"a number that only a run knows as an argument"};
    }

    const ir::Number integer = to_integer(program_, argument);
    if (const auto fixed = integer.constant();
        fixed && (*fixed < INT32_MIN || *fixed > INT32_MAX)) {
      const std::string digits = std::to_string(*fixed);
      throw EvaluationError{fmt::format("{} is too large for an argument", digits), digits};
    }
    return Value::of_integer(integer);
  }

  Value evaluate_index(const Expression& expression) {
    const std::optional<std::string> name = as_property_name(expression);
    if (name && !is_skipping_) {
      throw not_a_variable(*name);
    }

    Value object = evaluate(expression.operands[0]);
    const Value key = guarded(expression.operands[1], [&] {
      if (object.kind == Value::Kind::Map) {
        require_quotes("", expression.operands[1]);
      }
      return evaluate(expression.operands[1]);
    });

    if (object.kind == Value::Kind::Map) {
      return key.is_known() ? defer_call(program_, "get", {object, key}) : Value();
    }
    if (object.is_known() && object.kind != Value::Kind::Null) {
      throw EvaluationError{"only a map has members"};
    }
    return object;
  }

  EvaluationError not_a_variable(const std::string& name) const {
    const std::string call = call_that_reads(name, phase_);

    return {.message = fmt::format("`{}` cannot be a variable: a name has no `.` or `-`", name),
            .help = call.empty()
                        ? "give the property another name, since no function can read it here"
                        : fmt::format("read the property with `{}`", call),
            .replacement = call};
  }

  Value evaluate_conditional(const Expression& expression) {
    const Value condition = evaluate_condition(expression.operands[0]);

    if (condition.is_constant()) {
      const bool holds = condition.number != 0;
      skip_dead_arm(expression.operands[holds ? 2 : 1]);
      return evaluate(expression.operands[holds ? 1 : 2]);
    }

    // Nothing says which arm's variables are needed.
    if (!condition.is_known()) {
      skip(expression.operands[1]);
      skip(expression.operands[2]);
      return {};
    }

    const Value then = evaluate_uncertain(expression.operands[1]);
    const Value otherwise = evaluate_uncertain(expression.operands[2]);
    if (!then.is_known() || !otherwise.is_known()) {
      return {};
    }
    return now_or_later(
        {condition, then, otherwise},
        [&] { return merge(program_, condition.number, then, otherwise); },
        [&] { return defer_choice(program_, condition, then, otherwise); });
  }

  // The result is a Boolean, or unknown.
  Value evaluate_condition(const Expression& expression) {
    const Value value = evaluate(expression);
    const auto now = [&] { return Value::of_boolean(to_boolean(program_, value)); };
    const auto later = [&] {
      return Value{.kind = Value::Kind::Boolean, .text = deferred_condition(program_, value)};
    };

    return guarded(expression,
                   [&] { return value.is_known() ? now_or_later({value}, now, later) : Value(); });
  }

  Value evaluate_logic(const Expression& expression) {
    const bool is_and = expression.text == "&&";
    const Value decisive = Value::of_boolean(is_and ? 0 : 1);

    const Value left = evaluate_condition(expression.operands[0]);
    if (left.is_constant() && left.number == decisive.number) {
      skip_dead_arm(expression.operands[1]);
      return Value::of_boolean(decisive.number);
    }

    // Nothing says whether the other side's variables are needed.
    if (!left.is_known()) {
      skip(expression.operands[1]);
      return {};
    }

    const bool was_certain = std::exchange(is_certain_, is_certain_ && left.is_constant());
    Value right = evaluate_condition(expression.operands[1]);
    is_certain_ = was_certain;

    if (!right.is_known()) {
      return {};
    }
    if (left.is_constant()) {
      return right;
    }
    if (left.is_deferred() || right.is_deferred()) {
      return defer_choice(program_, left, is_and ? right : decisive, is_and ? decisive : right);
    }

    ir::Algebra& algebra = program_.algebra();
    return Value::of_boolean(is_and ? algebra.multiply(left.number, right.number)
                                    : algebra.maximum(left.number, right.number));
  }

  // A comparison with null or with an empty text asks whether there is a value. Any other uses it.
  void note_null_beside_word(const Expression& comparison, const std::vector<Value>& sides) {
    for (std::size_t side = 0; side < 2; ++side) {
      const Value& other = sides[1 - side];
      if (sides[side].kind == Value::Kind::Null && other.kind == Value::Kind::String &&
          other.text != ir::Text()) {
        scope_.use_null(range_of(comparison.operands[side]));
      }
    }
  }

  Value evaluate_operator(const Expression& expression) {
    if (expression.text == "&&" || expression.text == "||") {
      return evaluate_logic(expression);
    }
    if (const auto name = as_property_name(expression); name && scope_.has_property(*name)) {
      throw not_a_variable(*name);
    }

    std::vector<Value> operands;
    for (const Expression& operand : expression.operands) {
      operands.push_back(evaluate(operand));
    }
    if (!std::ranges::all_of(operands, &Value::is_known)) {
      return {};
    }

    const std::string& name = expression.text;
    if (name == "==" || name == "!=") {
      note_null_beside_word(expression, operands);
    }
    if (expression.kind == Kind::Method) {
      return now_or_later(
          operands,
          [&] {
            return call_method(program_, {name, operands});
          },
          [&] { return defer_call(program_, name, operands); });
    }

    const auto now = [&] {
      return expression.kind == Kind::Unary
                 ? apply_unary(program_, name, operands[0])
                 : apply_binary(program_, name, operands[0], operands[1]);
    };
    return now_or_later(operands, now, [&] { return defer_operator(program_, name, operands); });
  }

  Range range_of(const Expression& expression) const { return expression.range.shifted(offset_); }

  Phase phase_;
  Scope& scope_;
  ir::Program& program_;
  std::uint32_t offset_;
  bool is_skipping_ = false;
  bool is_dead_ = false;
  bool is_certain_ = true;
};

}  // namespace

Value evaluate(const Template& text, Phase phase, Scope& scope, ir::Program& program) {
  const std::vector<Segment>& segments = text.segments;
  const bool is_one_expression =
      segments.size() == 2 && segments[0].literal.empty() && segments[1].literal.empty();

  Value whole = Value::of_string("");
  for (const Segment& segment : segments) {
    whole.text.append_literal(segment.literal);
    if (segment.expression == nullptr && !segment.is_broken) {
      continue;
    }

    const Value part = segment.is_broken
                           ? Value()
                           : Evaluator(phase, scope, program, segment.expression_offset)
                                 .evaluate_to_string(*segment.expression);
    whole.text.append(part.text);
    if (!part.is_known() && part.text == ir::Text()) {
      whole.text.append_literal(unknown_part);
    }
    whole.kind = part.is_known() ? whole.kind : part.kind;
    whole.meaning = is_one_expression ? part.meaning : TimeMeaning();

    const std::size_t size = whole.text.literals().size() + whole.text.holes().size();
    if (size > max_text_size && !segment.is_broken) {
      scope.give_up({"a text of more than 1 MiB", Inexpressible::Cause::Limit},
                    segment.expression->range.shifted(segment.expression_offset));
      return {};
    }
  }
  return whole;
}

}  // namespace pwc::frontend::oozie::el
