// The flat lists of terms and operators get their shape here, by precedence climbing.

#include <fmt/core.h>

#include "compiler/frontend/pbc/syntax/builder.h"

namespace pwc::frontend::pbc::syntax {
namespace {

Precedence precedence_of(const Token& token) {
  return static_cast<Precedence>(token.value);
}

// The result is the loosest operator that the right side of an operator may hold.
Precedence right_side_of(Precedence precedence) {
  const bool groups_right = precedence == Precedence::Ternary || precedence == Precedence::Power;
  return groups_right ? precedence : static_cast<Precedence>(static_cast<int>(precedence) + 1);
}

}  // namespace

const Token* Builder::Reading::next_operator() const {
  return link < expression->links.size() ? &token_of(expression->links[link]->op) : nullptr;
}

const Pbc::LinkContext& Builder::Reading::take_link() {
  const Pbc::LinkContext& taken = *expression->links[link++];
  term = taken.right;
  prefix = 0;
  return taken;
}

Place Builder::Reading::from(Place start) const {
  const Place last =
      link == 0 ? place_of(*expression->first) : place_of(*expression->links[link - 1]);
  return {start.begin, last.end};
}

ast::Expr Builder::value(const Pbc::ExpressionContext& context) {
  return without_splat(element(context));
}

// An element is a value or a splat.
ast::Expr Builder::element(const Pbc::ExpressionContext& context) {
  if (context.links.empty() && context.first->prefixes.empty()) {
    return term(*context.first);
  }

  Reading reading(context);
  return operation(reading, Precedence::Not);
}

std::vector<ast::Expr> Builder::elements(const Pbc::ExpressionsContext* context) {
  std::vector<Expr> values;

  if (context != nullptr) {
    for (const Pbc::ExpressionContext* item : context->items) {
      values.push_back(element(*item));
    }
  }
  return values;
}

ast::Expr Builder::without_splat(Expr node) const {
  if (std::holds_alternative<ast::Splat>(node->kind)) {
    diagnostics::Diagnostic error =
        syntax_error(code_, {}, "`*` spreads a list only among arguments or elements",
                     "to go on with a multiplication, put the `*` at the end of the line before");
    error.location = node->location;
    throw Mistake{std::move(error)};
  }
  return node;
}

ast::Expr Builder::operation(Reading& reading, Precedence loosest) {
  const Place start = reading.next_place();
  check_chain(++open_operations_, start);

  Chain chain(*this);
  Expr result = operand(reading);

  for (const Token* sign = reading.next_operator();
       sign != nullptr && precedence_of(*sign) >= loosest; sign = reading.next_operator()) {
    result = infix(without_splat(result), reading, start);
    chain.link(sign->place);
  }

  --open_operations_;
  return result;
}

ast::Expr Builder::operand(Reading& reading) {
  if (reading.prefix < reading.term->prefixes.size()) {
    Chain chain(*this);
    const Token& prefix = token_of(reading.term->prefixes[reading.prefix++]);
    const Expr inner = without_splat(operation(reading, precedence_of(prefix)));

    chain.link(prefix.place);
    return prefixed(prefix, inner, reading.from(prefix.place));
  }

  // An assignment takes only the term on its left: `a && b = c` sets `b`.
  const Token* sign = reading.next_operator();
  if (sign != nullptr && precedence_of(*sign) == Precedence::Assignment) {
    return assignment(reading);
  }

  return term(*reading.term);
}

ast::Expr Builder::prefixed(const Token& prefix, Expr operand, Place place) {
  const std::string sign = text(&prefix);

  if (prefix.type == Pbc::SPLAT) {
    return add(place, ast::Splat{operand});
  }
  if (sign == "defined?") {
    return add(place, ast::Defined{operand});
  }
  if (sign == ".." || sign == "...") {
    return add(place, ast::Range{nullptr, operand, sign == "..."});
  }
  if (sign == "!" || sign == "not") {
    return operator_call(as_condition(operand), "!", prefix, nullptr, place);
  }
  return operator_call(operand, sign == "~" ? sign : sign + "@", prefix, nullptr, place);
}

ast::Expr Builder::assignment(Reading& reading) {
  Chain chain(*this);
  const Place start = reading.next_place();
  const Expr assigned = target(*reading.term);

  const Token& sign = token_of(reading.take_link().op);
  const Expr right = operation(reading, Precedence::Assignment);
  chain.link(sign.place);

  if (sign.type == Pbc::ASSIGN) {
    if (std::holds_alternative<ast::Splat>(right->kind)) {
      chain.link(sign.place);
    }
    return add(reading.from(start), ast::Assign{assigned, one_or_array({right})});
  }

  std::string name = text(&sign);
  name.pop_back();
  return add(reading.from(start),
             ast::OperatorAssign{assigned, std::move(name), without_splat(right)});
}

ast::Expr Builder::infix(Expr left, Reading& reading, Place start) {
  const Pbc::LinkContext& link = reading.take_link();
  const Token& sign = token_of(link.op);
  const Precedence precedence = precedence_of(sign);

  if (precedence == Precedence::Assignment) {
    fail({start.begin, sign.place.begin}, "this cannot be assigned to");
  }

  const Expr middle = link.middle != nullptr ? value(*link.middle) : nullptr;
  const Expr right = link.right != nullptr
                         ? without_splat(operation(reading, right_side_of(precedence)))
                         : nullptr;
  const Place place = reading.from(start);

  const Token* next = reading.next_operator();
  const bool stands_alone = precedence == Precedence::Equality || precedence == Precedence::Range;
  if (stands_alone && next != nullptr && precedence_of(*next) == precedence) {
    fail(next->place,
         fmt::format("`{}` cannot follow `{}` without parentheses", text(next), text(&sign)));
  }

  switch (precedence) {
    case Precedence::Rescue:
      return add(place, ast::Begin{.body = left, .rescues = {{.body = right}}});
    case Precedence::Ternary:
      return add(place, ast::If{as_condition(left), middle, right});
    case Precedence::Range:
      return add(place, ast::Range{left, right, text(sign.place) == "..."});
    case Precedence::Or:
    case Precedence::And:
      return add(place, ast::Logical{precedence == Precedence::And, left, right});
    default:
      return binary(left, link, right, place);
  }
}

ast::Expr Builder::binary(Expr left, const Pbc::LinkContext& link, Expr right, Place place) {
  const Expr result = operator_call(left, text(link.op), token_of(link.op), right, place);
  if (link.captures.empty()) {
    return result;
  }

  ast::MatchAssign match{.match = result};
  for (const antlr4::Token* capture : link.captures) {
    match.groups.push_back({text(capture), local(token_of(capture))});
  }
  return add(place, std::move(match));
}

ast::Expr Builder::operator_call(Expr receiver, std::string name, const Token& sign, Expr argument,
                                 Place place) {
  ast::Call result{
      .receiver = receiver, .name = std::move(name), .name_location = location_of(sign.place)};
  if (argument != nullptr) {
    result.arguments.values.push_back(argument);
  }
  return add(place, std::move(result));
}

}  // namespace pwc::frontend::pbc::syntax
