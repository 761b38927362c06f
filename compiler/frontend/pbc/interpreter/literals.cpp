#include "compiler/frontend/pbc/interpreter/interpreter.h"
#include "compiler/frontend/pbc/ruby/checkout_path.h"
#include "compiler/frontend/pbc/ruby/errors.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/ruby/session.h"
#include "compiler/frontend/pbc/rules/rules.h"
#include "compiler/frontend/pbc/spans/arrays.h"

namespace pwc::frontend::pbc {

Value Interpreter::value_of(const Node&, const ast::Nil&) {
  return {};
}

Value Interpreter::value_of(const Node&, const ast::Self&) {
  return frame_.self;
}

Value Interpreter::value_of(const Node&, const ast::Boolean& literal) {
  return literal.value;
}

Value Interpreter::value_of(const Node&, const ast::Integer& literal) {
  return literal.value;
}

Value Interpreter::value_of(const Node&, const ast::Float& literal) {
  return Float::of(literal.value);
}

Value Interpreter::value_of(const Node&, const ast::Rational& literal) {
  return Rational{literal.numerator, literal.denominator};
}

Value Interpreter::value_of(const Node& node, const ast::String& literal) {
  ir::Text text = interpolate(literal);

  machine_.place = node.location;
  return machine_.string(std::move(text));
}

Value Interpreter::value_of(const Node&, const ast::Symbol& literal) {
  return machine_.symbol(interpolate(literal.name));
}

Value Interpreter::value_of(const Node& node, const ast::Regexp& literal) {
  String& source = machine_.string(interpolate(literal.source));

  machine_.place = node.location;
  return machine_.send(machine_.builtin_class("Regexp"), "new", {source, literal.options});
}

Value Interpreter::value_of(const Node&, const ast::Array& literal) {
  Array& array = machine_.array();
  machine_.reserve_elements(literal.elements.size(), literal.elements.size());
  array.items(machine_).reserve(literal.elements.size());

  for (const ast::Expr element : literal.elements) {
    if (const auto* many = std::get_if<ast::Splat>(&element->kind)) {
      spans::append(machine_, array, splat(many->operand));
    } else {
      array.push_back(evaluate(element));
    }
  }
  return array;
}

Value Interpreter::value_of(const Node&, const ast::Hash& literal) {
  Hash& hash = machine_.hash();

  for (const ast::Hash::Pair& pair : literal.pairs) {
    if (pair.key != nullptr) {
      const Value key = evaluate(pair.key);
      hash.store(machine_, key, evaluate(pair.value));
      continue;
    }

    for (const auto& [key, value] : expect_hash(machine_, evaluate(pair.value)).entries()) {
      hash.store(machine_, key, value);
    }
  }
  return hash;
}

Value Interpreter::value_of(const Node& node, const ast::Range& literal) {
  const Value first = evaluate(literal.first);
  const Value last = evaluate(literal.last);
  machine_.place = node.location;

  const bool is_open = first.is_nil() || last.is_nil();
  const bool is_of_strings = first.is<String>() && last.is<String>();
  if (!is_open && !is_of_strings && !order_of(machine_, first, last)) {
    machine_.raise("ArgumentError", "bad value for range");
  }

  auto& range = machine_.make<Range>(first, last, literal.excludes_end);
  range.is_frozen = true;
  return range;
}

// A splat stands alone in `a = *b`.
Value Interpreter::value_of(const Node&, const ast::Splat& many) {
  Array& copy = machine_.array();
  spans::append(machine_, copy, splat(many.operand));
  return copy;
}

Value Interpreter::value_of(const Node& node, const ast::FileName&) {
  machine_.place = node.location;

  // Patriot evaluates the text of a PBC or macro file in a job, so Ruby knows no path there.
  const Nesting* top = frame_.nesting.get();
  while (top != nullptr && top->outer != nullptr) {
    top = top->outer.get();
  }
  if (top != nullptr && top->module->attached != nullptr) {
    machine_.warn(diagnostics::rules::differs_from_patriot,
                  "`__FILE__` is this file's path in pwc, but `(eval)` in Patriot",
                  "start the path at `$home`, which is the project's root in both");
  }

  return checkout_path(machine_, machine_.session().context.files[node.location.file].path);
}

Value Interpreter::value_of(const Node&, const ast::Refused& refused) {
  machine_.refuse(refused.message, refused.help);
}

Value Interpreter::value_of(const Node&, const ast::Broken&) {
  throw Fatal{};
}

ir::Text Interpreter::interpolate(const ast::String& literal) {
  ir::Text text;

  for (const auto& part : literal.parts) {
    if (const auto* plain = std::get_if<std::string>(&part)) {
      text.append_literal(*plain);
    } else if (const auto* hole = std::get_if<ast::Hole>(&part)) {
      text.append((*frame_.holes)[hole->index]);
    } else {
      text.append(to_text(machine_, evaluate(std::get<ast::Expr>(part))));
      machine_.check_size(text);
    }
  }
  return text;
}

Array& Interpreter::splat(ast::Expr operand) {
  const Value value = evaluate(operand);
  if (value.is<Array>()) {
    return *value.as<Array>();
  }

  if (!machine_.responds_to(value, "to_a")) {
    return machine_.array({value});
  }
  return expect_array(machine_, machine_.send(value, "to_a"));
}

std::vector<Value> Interpreter::evaluate_all(const std::vector<ast::Expr>& nodes) {
  std::vector<Value> values;
  values.reserve(nodes.size());

  for (const ast::Expr node : nodes) {
    if (const auto* many = std::get_if<ast::Splat>(&node->kind)) {
      const std::vector<Value>& elements = splat(many->operand).items(machine_);
      machine_.spend(std::ssize(elements));
      values.insert(values.end(), elements.begin(), elements.end());
    } else {
      values.push_back(evaluate(node));
    }
  }
  return values;
}

}  // namespace pwc::frontend::pbc
