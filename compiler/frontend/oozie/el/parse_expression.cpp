// No other file of this front end sees ANTLR.

#include <algorithm>
#include <array>
#include <mutex>
#include <string>
#include <utility>

#include <ElLexer.h>
#include <ElParser.h>

#include "compiler/frontend/oozie/el/syntax.h"
#include "runtime/support/utf8.h"

namespace pwc::frontend::oozie::el {
namespace {

using el_grammar::ElLexer;
using el_grammar::ElParser;

// This bounds how deep the parser and the evaluator recurse.
constexpr int max_tokens = 1000;

constexpr auto operator_words = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"div", "/"},
    {"mod", "%"},
    {"lt", "<"},
    {"gt", ">"},
    {"le", "<="},
    {"ge", ">="},
    {"eq", "=="},
    {"ne", "!="},
    {"and", "&&"},
    {"or", "||"},
    {"not", "!"},
});

std::string operator_symbol(const antlr4::Token* token) {
  std::string text = token->getText();
  for (const auto& [word, symbol] : operator_words) {
    if (text == word) {
      return std::string(symbol);
    }
  }
  return text;
}

std::string unquoted(std::string_view literal) {
  std::string text;
  for (std::size_t index = 1; index + 1 < literal.size(); ++index) {
    index += literal[index] == '\\' ? 1 : 0;
    text += literal[index];
  }
  return text;
}

// ANTLR counts characters, and ranges count bytes.
class ByteOffsets {
 public:
  explicit ByteOffsets(std::string_view text) : starts_(support::character_starts(text)) {}

  Range of(const antlr4::Token* first, const antlr4::Token* last) const {
    const std::uint32_t begin = at(first->getStartIndex());
    return {begin, std::max(begin, at(last->getStopIndex() + 1))};
  }

 private:
  std::uint32_t at(std::size_t character) const {
    return starts_[std::min(character, starts_.size() - 1)];
  }

  std::vector<std::uint32_t> starts_;
};

class FirstError : public antlr4::BaseErrorListener {
 public:
  explicit FirstError(const ByteOffsets& offsets) : offsets_(offsets) {}

  void syntaxError(antlr4::Recognizer* /*recognizer*/, antlr4::Token* token, std::size_t /*line*/,
                   std::size_t /*column*/, const std::string& /*message*/,
                   std::exception_ptr /*cause*/) override {
    if (!error) {
      error = {describe(*token), offsets_.of(token, token)};
    }
  }

  std::optional<SyntaxError> error;

 private:
  static std::string describe(const antlr4::Token& token) {
    if (token.getType() == antlr4::Token::EOF) {
      return "the expression ends too soon";
    }
    if (token.getText() == "'" || token.getText() == "\"") {
      return "in a string, a backslash can only come before a quote or another backslash";
    }
    return "unexpected `" + token.getText() + "` in an expression";
  }

  const ByteOffsets& offsets_;
};

class ExpressionBuilder {
 public:
  explicit ExpressionBuilder(const ByteOffsets& offsets) : offsets_(offsets) {}

  Expression build(ElParser::ExpressionContext* node) const {
    Expression expression = build_head(node);
    expression.range = offsets_.of(node->getStart(), node->getStop());
    return expression;
  }

 private:
  using Kind = Expression::Kind;

  Expression build_head(ElParser::ExpressionContext* node) const {
    if (auto* literal = dynamic_cast<ElParser::LiteralContext*>(node)) {
      return build_literal(*literal->value);
    }
    if (auto* variable = dynamic_cast<ElParser::VariableContext*>(node)) {
      return {Kind::Variable, variable->getText()};
    }
    if (auto* call = dynamic_cast<ElParser::CallContext*>(node)) {
      const std::string prefix = call->prefix == nullptr ? "" : call->prefix->getText() + ":";
      return {Kind::Call, prefix + call->name->getText(), operands(call->arguments())};
    }
    if (auto* group = dynamic_cast<ElParser::GroupContext*>(node)) {
      return build(group->expression());
    }
    if (auto* member = dynamic_cast<ElParser::MemberContext*>(node)) {
      return build_member(member);
    }
    if (auto* unary = dynamic_cast<ElParser::UnaryContext*>(node)) {
      return {Kind::Unary, operator_symbol(unary->op), operands(node)};
    }
    if (auto* binary = dynamic_cast<ElParser::BinaryContext*>(node)) {
      return {Kind::Binary, operator_symbol(binary->op), operands(node)};
    }

    const bool is_index = dynamic_cast<ElParser::IndexContext*>(node) != nullptr;
    return {is_index ? Kind::Index : Kind::Conditional, "", operands(node)};
  }

  static Expression build_literal(const antlr4::Token& token) {
    switch (token.getType()) {
      case ElLexer::BOOLEAN:
        return {Kind::Boolean, token.getText()};
      case ElLexer::INTEGER:
        return {Kind::Integer, token.getText()};
      case ElLexer::REAL:
        return {Kind::Real, token.getText()};
      case ElLexer::STRING:
        return {Kind::String, unquoted(token.getText())};
      default:
        return {Kind::Null};
    }
  }

  Expression build_member(ElParser::MemberContext* member) const {
    const antlr4::Token* name = member->NAME()->getSymbol();
    std::vector<Expression> parts = operands(member);

    if (member->arguments() == nullptr) {
      parts.push_back({Kind::String, name->getText(), {}, offsets_.of(name, name)});
      return {Kind::Index, "", std::move(parts)};
    }

    std::ranges::move(operands(member->arguments()), std::back_inserter(parts));
    return {Kind::Method, name->getText(), std::move(parts)};
  }

  std::vector<Expression> operands(antlr4::ParserRuleContext* node) const {
    std::vector<Expression> built;
    for (auto* operand : node->getRuleContexts<ElParser::ExpressionContext>()) {
      built.push_back(build(operand));
    }
    return built;
  }

  const ByteOffsets& offsets_;
};

}  // namespace

Expression parse_expression(std::string_view text) {
  // All lexers and parsers of a grammar build one automaton, which ANTLR 4.9 does not fully guard.
  static std::mutex antlr_mutex;
  const std::lock_guard lock(antlr_mutex);

  const ByteOffsets offsets(text);

  antlr4::ANTLRInputStream input(text.data(), text.size());
  ElLexer lexer(&input);
  antlr4::CommonTokenStream tokens(&lexer);

  if (tokens.LT(max_tokens)->getType() != antlr4::Token::EOF) {
    throw SyntaxError{"this expression has more than " + std::to_string(max_tokens) + " parts"};
  }

  FirstError listener(offsets);
  ElParser parser(&tokens);
  parser.removeErrorListeners();
  parser.addErrorListener(&listener);

  ElParser::WholeContext* whole = parser.whole();
  if (listener.error) {
    throw SyntaxError(*listener.error);
  }
  return ExpressionBuilder(offsets).build(whole->expression());
}

}  // namespace pwc::frontend::oozie::el
