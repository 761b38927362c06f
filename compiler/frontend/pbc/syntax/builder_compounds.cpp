// This part of the builder handles control flow, definitions and functions.

#include "compiler/frontend/pbc/syntax/builder.h"

namespace pwc::frontend::pbc::syntax {
namespace {

using ParameterKind = ast::Parameter::Kind;

// Ruby's order is: required, optional, rest, required again, keywords, their rest, block.
int rank_of(ParameterKind kind, int previous) {
  switch (kind) {
    case ParameterKind::Required:
      return previous == 0 ? 0 : 3;
    case ParameterKind::Optional:
      return 1;
    case ParameterKind::Rest:
      return 2;
    case ParameterKind::Keyword:
      return 4;
    case ParameterKind::KeywordRest:
      return 5;
    default:
      return 6;
  }
}

bool may_repeat(ParameterKind kind) {
  return kind == ParameterKind::Required || kind == ParameterKind::Optional ||
         kind == ParameterKind::Keyword;
}

}  // namespace

ast::Expr Builder::compound(const Pbc::CompoundContext& context) {
  const Place place = place_of(context);

  switch (first_type(context)) {
    case Pbc::GROUP_BEGIN:
    case Pbc::TEST:
      return group(context);
    case Pbc::BEGIN:
      last_begin_block_ = add(place, guarded(*context.guarded));
      return last_begin_block_;
    case Pbc::LAMBDA:
      return add(place, ast::Lambda{block(*context.attached, context.taken)});
    case Pbc::ALIAS:
      return add(place, ast::Alias{text(context.newName), text(context.oldName)});
    case Pbc::IF:
      return if_expression(*context.asIf);
    case Pbc::CASE:
      return case_expression(*context.asCase);
    case Pbc::WHILE:
    case Pbc::FOR:
      return loop(*context.asLoop);
    case Pbc::DEF:
      return method_definition(*context.asMethod);
    default:
      return class_definition(*context.asClass);
  }
}

ast::Expr Builder::group(const Pbc::CompoundContext& context) {
  const Place place = place_of(context);

  Expr inside = body(context.grouped);
  if (inside == nullptr) {
    inside = add(place, ast::Nil{});
  }

  const Token& first = token_of(context.start);
  return first.type == Pbc::TEST ? prefixed(first, inside, place) : inside;
}

ast::Expr Builder::if_expression(const Pbc::IfExpressionContext& context) {
  Chain chain(*this);

  std::vector<ast::If> branches;
  for (const Pbc::BranchContext* branch : context.branches) {
    branches.push_back({as_condition(statement(*branch->condition)), body(branch->code)});
  }
  Expr otherwise = body(context.otherwise);

  // Each `elsif` is an `if` in the `else` of the one before.
  const Place place = place_of(context);
  for (std::size_t index = branches.size() - 1; index > 0; --index) {
    const Place start = token_of(context.elsifs[index - 1]).place;
    branches[index].when_false = otherwise;
    otherwise = add(Place{start.begin, place.end}, branches[index]);
    chain.link(token_of(context.start).place);
  }

  ast::If& first = branches.front();
  first.when_false = otherwise;

  if (text(context.start) == "unless") {
    if (!context.elsifs.empty()) {
      fail(token_of(context.elsifs.front()).place, "`unless` takes no `elsif`", "use `if`");
    }
    std::swap(first.when_true, first.when_false);
  }
  return add(place, first);
}

ast::Expr Builder::case_expression(const Pbc::CaseExpressionContext& context) {
  ast::Case result;
  if (context.subject != nullptr) {
    result.subject = statement(*context.subject);
  }

  for (const Pbc::WhenClauseContext* when : context.whens) {
    result.whens.push_back({elements(when->tests), body(when->code)});
  }

  result.otherwise = body(context.otherwise);
  return add(place_of(context), std::move(result));
}

ast::Expr Builder::loop(const Pbc::LoopContext& context) {
  const Pbc::BranchContext& head = *context.head;

  if (context.targets == nullptr) {
    return add(place_of(context), ast::While{as_condition(statement(*head.condition)),
                                             body(head.code), text(context.start) == "until"});
  }

  const std::vector<Pbc::ExpressionContext*>& items = context.targets->items;
  const int first = first_type(*items.front());
  const bool is_single = items.size() == 1 && first != Pbc::SPLAT && first != Pbc::BARE_SPLAT;

  return add(place_of(context),
             ast::For{is_single ? listed_target(*items.front()) : multiple_targets(items),
                      statement(*head.condition), body(head.code)});
}

ast::Expr Builder::method_definition(const Pbc::MethodDefinitionContext& context) {
  const Expr owner = context.owner != nullptr ? atom(token_of(context.owner)) : nullptr;
  const Expr code = context.value != nullptr ? value(*context.value) : guarded_body(*context.code);

  return add(place_of(context),
             ast::Def{owner, text(context.name), function(context, context.taken, code)});
}

ast::Expr Builder::class_definition(const Pbc::ClassDefinitionContext& context) {
  const Place place = place_of(context);

  if (context.owner != nullptr) {
    return add(place, ast::SingletonDef{value(*context.owner),
                                        function(context, nullptr, guarded_body(*context.code))});
  }

  Chain chain(*this);
  const Place start = token_of(context.path.front()).place;
  ast::Constant name{.name = text(context.path.front()), .is_top_level = context.top != nullptr};

  for (std::size_t index = 1; index < context.path.size(); ++index) {
    const Place owner{start.begin, token_of(context.path[index - 1]).place.end};
    name = {.owner = add(owner, name), .name = text(context.path[index])};
    chain.link(owner);
  }

  return add(place,
             ast::ClassDef{.name = std::move(name),
                           .superclass = context.base != nullptr ? value(*context.base) : nullptr,
                           .body = function(context, nullptr, guarded_body(*context.code)),
                           .is_module = text(context.start) == "module"});
}

const ast::Function* Builder::block(const Pbc::BlockContext& context,
                                    const Pbc::ParametersContext* taken) {
  return function(context, taken, guarded_body(*context.code));
}

// The first token of `whole` opens the function's scope.
const ast::Function* Builder::function(const antlr4::ParserRuleContext& whole,
                                       const Pbc::ParametersContext* taken, Expr code) {
  const Token& opener = token_of(whole.start);
  const Scope& scope = tokens_.scopes[opener.value];

  ast::Function result{
      .body = code, .locals = scope.locals, .location = location_of(place_of(whole))};
  if (taken != nullptr) {
    result.parameters = parameters(*taken);
  }

  for (const std::uint32_t slot : scope.numbered) {
    result.parameters.push_back(
        {.name = scope.locals[slot], .target = add(opener.place, ast::Local{0, slot})});
  }

  return &tree_.functions.emplace_back(std::move(result));
}

std::vector<ast::Parameter> Builder::parameters(const Pbc::ParametersContext& context) {
  std::vector<ast::Parameter> result;
  int previous = 0;

  for (const Pbc::ParameterContext* item : context.items) {
    // `**nil` says that there are no keywords, which is so without it.
    if (item->none != nullptr) {
      continue;
    }

    result.push_back(parameter(*item));
    const int rank = rank_of(result.back().kind, previous);
    if (rank < previous || (rank == previous && !may_repeat(result.back().kind))) {
      fail(place_of(*item), "this parameter is out of order",
           "the order is `a, b = 1, *rest, c, key:, **options, &block`");
    }
    previous = rank;
  }

  return result;
}

ast::Parameter Builder::parameter(const Pbc::ParameterContext& context) {
  if (context.nested != nullptr) {
    return {.target = nested_parameters(*context.nested)};
  }

  ast::Parameter result;
  if (context.name != nullptr) {
    result.name = text(context.name);
    result.target = local(token_of(context.name));
  }
  if (context.fallback != nullptr) {
    result.kind = ParameterKind::Optional;
    result.default_value = value(*context.fallback);
  }

  switch (first_type(context)) {
    case Pbc::LABEL:
      result.kind = ParameterKind::Keyword;
      result.name.pop_back();
      break;
    case Pbc::SPLAT:
      result.kind = ParameterKind::Rest;
      break;
    case Pbc::DOUBLE_SPLAT:
      result.kind = ParameterKind::KeywordRest;
      break;
    case Pbc::BLOCK_PASS:
      result.kind = ParameterKind::Block;
      break;
    default:
      break;
  }

  return result;
}

// Nested parameters are the `(a, b)` of `|(a, b), c|`.
ast::Expr Builder::nested_parameters(const Pbc::ParametersContext& context) {
  ast::Targets result;

  for (const ast::Parameter& item : parameters(context)) {
    if (item.kind == ParameterKind::Required) {
      result.targets.push_back(item.target);
    } else if (item.kind == ParameterKind::Rest) {
      result.targets.push_back(add(place_of(context), ast::Splat{item.target}));
    } else {
      fail(place_of(context), "parameters in parentheses can only be names and one `*rest`");
    }
  }

  return add(place_of(context), std::move(result));
}

}  // namespace pwc::frontend::pbc::syntax
