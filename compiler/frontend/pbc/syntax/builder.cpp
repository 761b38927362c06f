#include "compiler/frontend/pbc/syntax/builder.h"

#include <fmt/core.h>

#include "compiler/frontend/pbc/syntax/characters.h"

namespace pwc::frontend::pbc::syntax {
namespace {

source::Location covering(source::Location first, source::Location last) {
  if (last.file == first.file && last.end > first.end) {
    first.end = last.end;
  }
  return first;
}

std::vector<Pbc::ExpressionContext*> items_of(const Pbc::ClauseContext& clause) {
  std::vector<Pbc::ExpressionContext*> items{clause.first};
  items.insert(items.end(), clause.rest.begin(), clause.rest.end());
  return items;
}

bool is_splat(ast::Expr node) {
  return std::holds_alternative<ast::Splat>(node->kind);
}

bool is_variable(const ast::Node& node) {
  if (const auto* global = std::get_if<ast::Global>(&node.kind)) {
    return !is_one_of(global->name[1], "123456789&`'+");
  }

  return std::holds_alternative<ast::Local>(node.kind) ||
         std::holds_alternative<ast::InstanceVariable>(node.kind) ||
         std::holds_alternative<ast::ClassVariable>(node.kind) ||
         std::holds_alternative<ast::Constant>(node.kind);
}

// Only `a[i]` and `a.name` have setters.
bool has_setter(const Pbc::SuffixContext& suffix, std::string_view name) {
  const bool is_index = token_of(suffix.start).type == Pbc::INDEX_BEGIN;
  return suffix.attached == nullptr &&
         (is_index || (suffix.passed == nullptr && is_name_part(name.back())));
}

}  // namespace

Builder::Builder(const Code& code, const Tokens& tokens, ast::Tree& tree)
    : code_(code), tokens_(tokens), tree_(tree) {}

void Builder::add_line(const Pbc::LineContext& line) {
  if (line.content != nullptr) {
    lines_.push_back(statement(*line.content));
  }
}

void Builder::finish() {
  tree_.top.body = sequence(std::move(lines_));
  tree_.top.locals = tokens_.scopes.front().locals;
  tree_.top.location = location_of({0, static_cast<std::uint32_t>(code_.text.size())});
}

ast::Expr Builder::body(const Pbc::BodyContext* context) {
  if (context == nullptr) {
    return nullptr;
  }
  if (context->statements.size() == 1) {
    return statement(*context->statements.front());
  }

  std::vector<Expr> statements;
  statements.reserve(context->statements.size());
  for (const Pbc::StatementContext* item : context->statements) {
    statements.push_back(statement(*item));
  }
  return sequence(std::move(statements));
}

ast::Expr Builder::sequence(std::vector<Expr> statements) {
  if (statements.size() <= 1) {
    return statements.empty() ? nullptr : statements.front();
  }

  const source::Location whole =
      covering(statements.front()->location, statements.back()->location);
  return add(whole, ast::Sequence{std::move(statements)});
}

ast::Expr Builder::guarded_body(const Pbc::GuardedBodyContext& context) {
  if (context.rescues.empty() && context.otherwise == nullptr && context.cleanup == nullptr) {
    return body(context.main);
  }
  return add(place_of(context), guarded(context));
}

ast::Begin Builder::guarded(const Pbc::GuardedBodyContext& context) {
  ast::Begin begin{.body = body(context.main)};

  for (const Pbc::RescueClauseContext* rescue : context.rescues) {
    begin.rescues.push_back(
        {.classes = elements(rescue->classes),
         .target = rescue->target != nullptr ? target(*rescue->target) : nullptr,
         .body = body(rescue->handler)});
  }

  if (context.otherwise != nullptr && context.rescues.empty()) {
    fail(token_of(context.elseWord).place, "this `else` belongs to no `if`, `case` or `rescue`",
         "look above it for a block that lacks its `end`");
  }

  begin.otherwise = body(context.otherwise);
  begin.ensure = body(context.cleanup);
  return begin;
}

ast::Expr Builder::statement(const Pbc::StatementContext& context) {
  if (context.joints.empty()) {
    return clause(*context.first);
  }

  Chain chain(*this);
  std::size_t next = 0;
  Expr result = conjunction(context, next);

  while (next < context.joints.size()) {
    const bool is_begin_block = result == last_begin_block_;
    const Token& modifier = token_of(context.joints[next++]);
    const Expr right = conjunction(context, next);

    const Place place{place_of(context).begin, place_of(*context.rest[next - 1]).end};
    result = modified(result, modifier, right, place, is_begin_block);
    chain.link(modifier.place);
  }

  return result;
}

// A conjunction is the clause before joint `next`, and those that `and` and `or` join to it.
ast::Expr Builder::conjunction(const Pbc::StatementContext& context, std::size_t& next) {
  Chain chain(*this);
  const Pbc::ClauseContext& first = next == 0 ? *context.first : *context.rest[next - 1];
  Expr result = clause(first);

  for (; next < context.joints.size() && token_of(context.joints[next]).type == Pbc::AND_OR;
       ++next) {
    const Place joint = token_of(context.joints[next]).place;
    const Pbc::ClauseContext& right = *context.rest[next];

    result = add(Place{place_of(first).begin, place_of(right).end},
                 ast::Logical{text(joint) == "and", result, clause(right)});
    chain.link(joint);
  }

  return result;
}

ast::Expr Builder::modified(Expr left, const Token& modifier, Expr right, Place place,
                            bool is_begin_block) {
  const std::string_view word = text(modifier.place);

  if (word == "rescue") {
    return add(place, ast::Begin{.body = left, .rescues = {{.body = right}}});
  }
  if (word == "if") {
    return add(place, ast::If{as_condition(right), left, nullptr});
  }
  if (word == "unless") {
    return add(place, ast::If{as_condition(right), nullptr, left});
  }
  return add(place, ast::While{as_condition(right), left, word == "until", is_begin_block});
}

// To Ruby, a range in a condition is a flip-flop.
ast::Expr Builder::as_condition(Expr test) {
  if (!std::holds_alternative<ast::Range>(test->kind)) {
    return test;
  }

  return add(test->location,
             ast::Refused{"pwc has no flip-flops, which a range in a condition is",
                          "to test for a value in a range, use `(a..b).cover?(value)`"});
}

ast::Expr Builder::clause(const Pbc::ClauseContext& context) {
  if (context.values != nullptr) {
    const Expr targets = multiple_targets(items_of(context));
    return add(place_of(context), ast::Assign{targets, one_or_array(elements(context.values))});
  }

  return context.rest.empty() ? value(*context.first) : list_assignment(context);
}

// A list assignment looks like `a = 1, 2`.
ast::Expr Builder::list_assignment(const Pbc::ClauseContext& context) {
  Reading reading(*context.first);
  const Token* sign = reading.next_operator();

  if (sign == nullptr || sign->type != Pbc::ASSIGN || !reading.term->prefixes.empty()) {
    const Token* first = &token_of(context.start);
    const Token* comma = &token_of(context.first->stop) + 1;
    const bool is_in_group = first != tokens_.list.data() && (first - 1)->type == Pbc::GROUP_BEGIN;

    fail(comma->place, "unexpected `,`",
         is_in_group ? "if these are arguments, remove the space before `(`; a list is `[a, b]`"
                     : "statements are parted by line ends or `;`, and a list is `[a, b]`");
  }

  const Expr assigned = target(*reading.term);
  reading.take_link();

  std::vector<Expr> values{operation(reading, Precedence::Assignment)};
  for (const Pbc::ExpressionContext* item : context.rest) {
    values.push_back(element(*item));
  }
  return add(place_of(context), ast::Assign{assigned, one_or_array(std::move(values))});
}

ast::Expr Builder::multiple_targets(const std::vector<Pbc::ExpressionContext*>& items) {
  std::vector<Expr> targets;
  bool has_splat = false;

  for (const Pbc::ExpressionContext* item : items) {
    targets.push_back(listed_target(*item));

    if (is_splat(targets.back()) && std::exchange(has_splat, true)) {
      fail(place_of(*item), "only one target can take the rest with `*`");
    }
  }

  // `(a, b) = c` is `a, b = c`.
  if (targets.size() == 1 && std::holds_alternative<ast::Targets>(targets.front()->kind)) {
    return targets.front();
  }
  return add(Place{place_of(*items.front()).begin, place_of(*items.back()).end},
             ast::Targets{std::move(targets)});
}

ast::Expr Builder::listed_target(const Pbc::ExpressionContext& context) {
  const Pbc::TermContext& item = *context.first;
  const bool has_star = item.prefixes.size() == 1 && first_type(item) == Pbc::SPLAT;

  if (!context.links.empty() || (!item.prefixes.empty() && !has_star)) {
    fail(place_of(context), "this cannot be assigned to");
  }
  if (has_star) {
    return add(place_of(item), ast::Splat{target(item)});
  }
  if (first_type(item) == Pbc::BARE_SPLAT) {
    return add(place_of(item), ast::Splat{});
  }

  if (first_type(item) == Pbc::GROUP_BEGIN && item.suffixes.empty()) {
    const std::vector<Pbc::StatementContext*>& inside = item.nested->grouped->statements;
    if (inside.size() == 1 && inside[0]->joints.empty() && inside[0]->first->values == nullptr) {
      return multiple_targets(items_of(*inside[0]->first));
    }
  }

  return target(item);
}

ast::Expr Builder::target(const Pbc::TermContext& context) {
  const Expr node = term(context);

  const bool is_in_parentheses = context.nested != nullptr && context.suffixes.empty();
  if (is_variable(*node) && !is_in_parentheses) {
    return node;
  }

  const auto* reader = std::get_if<ast::Call>(&node->kind);
  if (context.suffixes.empty() || reader == nullptr ||
      !has_setter(*context.suffixes.back(), reader->name)) {
    fail(place_of(context), "this cannot be assigned to",
         "to compare, write `==`; for a pair in a hash, `=>`");
  }
  return node;
}

ast::Expr Builder::one_or_array(std::vector<Expr> values) {
  if (values.empty()) {
    return nullptr;
  }
  if (values.size() == 1 && !is_splat(values.front())) {
    return values.front();
  }

  const source::Location whole = covering(values.front()->location, values.back()->location);
  return add(whole, ast::Array{std::move(values)});
}

ast::Expr Builder::add(Place place, Kind kind) {
  return add(location_of(place), std::move(kind));
}

ast::Expr Builder::add(source::Location location, Kind kind) {
  return &tree_.nodes.emplace_back(ast::Node{location, std::move(kind)});
}

ast::Expr Builder::local(const Token& token) {
  return add(token.place, token.local.value_or(ast::Local{}));
}

std::string_view Builder::text(Place place) const {
  return text_at(code_, place);
}

std::string Builder::text(const antlr4::Token* token) const {
  return std::string(text(token_of(token).place));
}

void Builder::check_chain(std::size_t length, Place place) const {
  if (length > max_chain) {
    throw Mistake{limit_error(
        code_, place, fmt::format("this is a chain of more than {} operations", max_chain),
        "keep parts of it in variables, or use a list with `join`, `sum` or `each`")};
  }
}

void Builder::fail(Place place, std::string message, std::string help) const {
  throw Mistake{syntax_error(code_, place, std::move(message), std::move(help))};
}

Place Builder::place_of(const antlr4::ParserRuleContext& context) {
  return {token_of(context.start).place.begin, token_of(context.stop).place.end};
}

const Token& Builder::after_prefixes(const Pbc::TermContext& context, std::size_t count) {
  return (&token_of(context.start))[count];
}

int Builder::first_type(const antlr4::ParserRuleContext& context) {
  return token_of(context.start).type;
}

}  // namespace pwc::frontend::pbc::syntax
