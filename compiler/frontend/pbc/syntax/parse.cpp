#include "compiler/frontend/pbc/syntax/parse.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "compiler/diagnostics/rules.h"
#include "compiler/frontend/pbc/syntax/builder.h"
#include "compiler/frontend/pbc/syntax/lexer.h"
#include "compiler/frontend/pbc/syntax/unexpected.h"

namespace pwc::frontend::pbc {
namespace syntax {
namespace {

// ANTLR reads the lexer's tokens through this stream.
class TokenReader final : public antlr4::TokenStream {
 public:
  TokenReader(const Code& code, std::vector<Token>& tokens) : code_(code), tokens_(tokens) {}

  bool at_end() const { return tokens_[next_].type == end_of_code; }

  void begin_statement() { statement_start_ = next_; }

  void consume() override {
    if (next_ - statement_start_ >= max_statement_tokens) {
      throw Mistake{
          limit_error(code_, tokens_[statement_start_].place,
                      fmt::format("this statement has more than {} tokens", max_statement_tokens),
                      "split it into several, or make its jobs in a loop")};
    }
    seek(next_ + 1);
  }

  // 1 is the next token, and -1 the last one taken.
  antlr4::Token* LT(ssize_t distance) override {
    const ssize_t index = static_cast<ssize_t>(next_) + (distance > 0 ? distance - 1 : distance);
    return index < 0 ? nullptr : get(static_cast<std::size_t>(index));
  }

  std::size_t LA(ssize_t distance) override { return token_of(LT(distance)).getType(); }

  antlr4::Token* get(std::size_t index) const override {
    return &tokens_[std::min(index, tokens_.size() - 1)];
  }

  void seek(std::size_t index) override { next_ = std::min(index, tokens_.size() - 1); }

  std::size_t index() override { return next_; }

  std::size_t size() override { return tokens_.size(); }

  ssize_t mark() override { return 0; }

  void release(ssize_t /*marker*/) override {}

  antlr4::TokenSource* getTokenSource() const override { return nullptr; }

  std::string getSourceName() const override { return {}; }

  std::string getText() override { return {}; }

  std::string getText(const antlr4::misc::Interval& /*tokens*/) override { return {}; }

  std::string getText(antlr4::RuleContext* /*rule*/) override { return {}; }

  std::string getText(antlr4::Token* /*first*/, antlr4::Token* /*last*/) override { return {}; }

 private:
  const Code& code_;
  std::vector<Token>& tokens_;
  std::size_t next_ = 0;
  std::size_t statement_start_ = 0;
};

// Leaves the parser at the first unexpected token.
class StopAtFirstError final : public antlr4::ANTLRErrorStrategy {
 public:
  antlr4::Token* recoverInline(antlr4::Parser* parser) override { give_up(*parser); }

  void reportError(antlr4::Parser* parser, const antlr4::RecognitionException& /*error*/) override {
    give_up(*parser);
  }

  void recover(antlr4::Parser* /*parser*/, std::exception_ptr /*error*/) override {}

  bool inErrorRecoveryMode(antlr4::Parser* /*parser*/) override { return false; }

  void reset(antlr4::Parser* /*parser*/) override {}

  void sync(antlr4::Parser* /*parser*/) override {}

  void reportMatch(antlr4::Parser* /*parser*/) override {}

 private:
  [[noreturn]] static void give_up(antlr4::Parser& parser) {
    const antlr4::ParserRuleContext& rule = *parser.getContext();
    throw Unexpected{.token = &token_of(parser.getCurrentToken()),
                     .rule = rule.getRuleIndex(),
                     .rule_start = &token_of(rule.start),
                     .interpolation = interpolation_around(rule)};
  }

  static const Token* interpolation_around(const antlr4::ParserRuleContext& innermost) {
    for (const auto* rule = &innermost; rule != nullptr;
         rule = static_cast<const antlr4::ParserRuleContext*>(rule->parent)) {
      if (rule->getRuleIndex() == Pbc::RulePart) {
        return &token_of(rule->start);
      }
    }
    return nullptr;
  }
};

std::unique_ptr<ast::Tree> build_tree(const Code& code, Tokens& tokens) {
  TokenReader reader(code, tokens.list);
  Pbc parser(&reader);
  parser.setBuildParseTree(false);
  parser.setErrorHandler(std::make_shared<StopAtFirstError>());

  auto tree = std::make_unique<ast::Tree>();
  Builder builder(code, tokens, *tree);

  while (!reader.at_end()) {
    reader.begin_statement();
    builder.add_line(*parser.line());
    parser.getTreeTracker().reset();
  }

  builder.finish();
  return tree;
}

Parsed parse_tokens(const Code& code, Tokens tokens) {
  // After any other mistake, the parser may find an earlier one.
  if (tokens.mistake && tokens.mistake->rule == &diagnostics::rules::limit) {
    return std::move(*tokens.mistake);
  }

  try {
    return build_tree(code, tokens);
  } catch (const Unexpected& unexpected) {
    return explain(unexpected, code, tokens);
  } catch (Mistake& mistake) {
    return std::move(mistake.diagnostic);
  }
}

}  // namespace
}  // namespace syntax

Parsed parse(const Code& code) {
  try {
    return syntax::parse_tokens(code, syntax::lex(code));
  } catch (const BareHole& hole) {
    return hole;
  }
}

}  // namespace pwc::frontend::pbc
