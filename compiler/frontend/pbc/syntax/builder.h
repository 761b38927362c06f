// The builder makes the syntax tree from the parser's contexts.

#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/frontend/pbc/syntax/ast.h"
#include "compiler/frontend/pbc/syntax/code.h"
#include "compiler/frontend/pbc/syntax/token.h"

namespace pwc::frontend::pbc::syntax {

// What the grammar lets through and Ruby does not, such as `1 = 2`, is thrown as a `Mistake`.
class Builder {
 public:
  Builder(const Code& code, const Tokens& tokens, ast::Tree& tree);

  void add_line(const Pbc::LineContext& line);
  void finish();

 private:
  using Expr = ast::Expr;
  using Kind = decltype(ast::Node::kind);

  // In a chain such as `a + b + c` the tree deepens though the code does not nest, so the links are
  // counted. The count goes on from that of the longest chain inside.
  class Chain {
   public:
    explicit Chain(Builder& builder)
        : builder_(builder), before_(std::exchange(builder.longest_chain_, 0)) {}

    ~Chain() { builder_.longest_chain_ = std::max(builder_.longest_chain_, before_); }

    void link(Place place) { builder_.check_chain(++builder_.longest_chain_, place); }

   private:
    Builder& builder_;
    std::size_t before_;
  };

  // A reading tells how far a flat list of terms and operators has been read.
  struct Reading {
    const Pbc::ExpressionContext* expression = nullptr;
    const Pbc::TermContext* term = nullptr;
    std::size_t prefix = 0;
    std::size_t link = 0;

    explicit Reading(const Pbc::ExpressionContext& whole) : expression(&whole), term(whole.first) {}

    // The result is null at the end.
    const Token* next_operator() const;

    const Pbc::LinkContext& take_link();

    Place next_place() const { return after_prefixes(*term, prefix).place; }

    Place from(Place start) const;
  };

  // builder.cpp: statements and assignments.
  Expr body(const Pbc::BodyContext* context);
  Expr sequence(std::vector<Expr> statements);
  Expr guarded_body(const Pbc::GuardedBodyContext& context);
  ast::Begin guarded(const Pbc::GuardedBodyContext& context);
  Expr statement(const Pbc::StatementContext& context);
  Expr conjunction(const Pbc::StatementContext& context, std::size_t& next);
  Expr modified(Expr left, const Token& modifier, Expr right, Place place, bool is_begin_block);
  Expr as_condition(Expr test);
  Expr clause(const Pbc::ClauseContext& context);
  Expr list_assignment(const Pbc::ClauseContext& context);
  Expr multiple_targets(const std::vector<Pbc::ExpressionContext*>& items);
  Expr listed_target(const Pbc::ExpressionContext& context);
  Expr target(const Pbc::TermContext& context);
  Expr one_or_array(std::vector<Expr> values);

  // builder_operators.cpp.
  Expr value(const Pbc::ExpressionContext& context);
  Expr element(const Pbc::ExpressionContext& context);
  std::vector<Expr> elements(const Pbc::ExpressionsContext* context);
  Expr without_splat(Expr node) const;
  Expr operation(Reading& reading, Precedence loosest);
  Expr operand(Reading& reading);
  Expr prefixed(const Token& prefix, Expr operand, Place place);
  Expr assignment(Reading& reading);
  Expr infix(Expr left, Reading& reading, Place start);
  Expr binary(Expr left, const Pbc::LinkContext& link, Expr right, Place place);
  Expr operator_call(Expr receiver, std::string name, const Token& sign, Expr argument,
                     Place place);

  // builder_terms.cpp: literals and calls.
  Expr term(const Pbc::TermContext& context);
  Expr primary(const Pbc::TermContext& context);
  Expr atom(const Token& token);
  Expr bare_call(Place name);
  Expr literal(const Pbc::LiteralContext& context);
  ast::String string(const std::vector<Pbc::PartContext*>& parts);
  Expr collection(const Pbc::CollectionContext& context);
  Expr call(const Pbc::CallContext& context);
  Expr jump(const Token& keyword, ast::Arguments passed, Place place);
  Expr suffixed(Expr receiver, const Pbc::SuffixContext& context, Place place);
  ast::Arguments call_arguments(const Pbc::ArgumentsContext* passed,
                                const Pbc::BlockContext* attached);
  ast::Arguments arguments(const std::vector<Pbc::ArgumentContext*>& items,
                           const Pbc::BlockContext* attached);
  ast::Hash::Pair pair(const Pbc::ArgumentContext& context);
  Expr omitted_value(const Token& label, Place name);

  // builder_compounds.cpp: control flow, definitions and functions.
  Expr compound(const Pbc::CompoundContext& context);
  Expr group(const Pbc::CompoundContext& context);
  Expr if_expression(const Pbc::IfExpressionContext& context);
  Expr case_expression(const Pbc::CaseExpressionContext& context);
  Expr loop(const Pbc::LoopContext& context);
  Expr method_definition(const Pbc::MethodDefinitionContext& context);
  Expr class_definition(const Pbc::ClassDefinitionContext& context);
  const ast::Function* block(const Pbc::BlockContext& context, const Pbc::ParametersContext* taken);
  const ast::Function* function(const antlr4::ParserRuleContext& whole,
                                const Pbc::ParametersContext* taken, Expr code);
  std::vector<ast::Parameter> parameters(const Pbc::ParametersContext& context);
  ast::Parameter parameter(const Pbc::ParameterContext& context);
  Expr nested_parameters(const Pbc::ParametersContext& context);

  // Shared.
  Expr add(Place place, Kind kind);
  Expr add(source::Location location, Kind kind);
  Expr local(const Token& token);
  std::string_view text(Place place) const;
  std::string text(const antlr4::Token* token) const;

  source::Location location_of(Place place) const { return code_.origin(place.begin, place.end); }

  void check_chain(std::size_t length, Place place) const;
  [[noreturn]] void fail(Place place, std::string message, std::string help = {}) const;

  static Place place_of(const antlr4::ParserRuleContext& context);
  static const Token& after_prefixes(const Pbc::TermContext& context, std::size_t count);
  static int first_type(const antlr4::ParserRuleContext& context);

  const Code& code_;
  const Tokens& tokens_;
  ast::Tree& tree_;

  std::vector<Expr> lines_;
  std::size_t longest_chain_ = 0;

  // An operation is open while its right side is being built, as in `a = b = c` or `!!a`.
  std::size_t open_operations_ = 0;

  // `begin ... end while` differs from any other statement before `while`.
  Expr last_begin_block_ = nullptr;
};

}  // namespace pwc::frontend::pbc::syntax
