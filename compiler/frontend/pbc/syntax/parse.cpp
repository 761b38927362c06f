#include "compiler/frontend/pbc/syntax/parse.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "compiler/diagnostics/rules.h"
#include "compiler/frontend/pbc/syntax/builder.h"
#include "compiler/frontend/pbc/syntax/layout.h"
#include "compiler/frontend/pbc/syntax/lexer.h"
#include "compiler/frontend/pbc/syntax/repair.h"
#include "compiler/frontend/pbc/syntax/unexpected.h"

namespace pwc::frontend::pbc {
namespace syntax {
namespace {

// ANTLR reads the lexer's tokens through this stream.
class TokenReader final : public antlr4::TokenStream {
 public:
  TokenReader(const Code& code, std::vector<Token>& tokens) : code_(code), tokens_(tokens) {}

  bool at_end() const { return tokens_[next_].type == end_of_code; }

  // The result is the offset of the statement.
  std::uint32_t begin_statement() {
    statement_start_ = next_;
    return tokens_[next_].place.begin;
  }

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
                     .rule_start = &token_of(rule.start)};
  }
};

// An attempt gives the tree, or else the first failure.
class Attempt {
 public:
  // In code that has another mistake, a literal that seems to run on is taken to be one too.
  enum class Overruns : std::uint8_t { Warn, Fail };

  Attempt(const Code& code, Overruns overruns) : code_(code), tokens_(lex(code)) {
    // After any other mistake, the parser may find an earlier one.
    if (tokens_.mistake && tokens_.mistake->diagnostic.rule == &diagnostics::rules::limit) {
      failure_ = {*tokens_.mistake};
      return;
    }

    try {
      build_tree();
      if (overruns == Overruns::Fail && !tokens_.overruns.empty()) {
        tree_.reset();
        failure_ = {{tokens_.overruns.front()}};
        failure_.mistake.diagnostic.rule = &diagnostics::rules::syntax;
        failure_.mistake.diagnostic.severity = diagnostics::Severity::Error;
      }
    } catch (const Unexpected& unexpected) {
      failure_ = unexpected.token->type == Pbc::MISTAKE
                     ? Failure{*tokens_.mistake}
                     : Failure{{explain(unexpected, code, tokens_)}, unexpected.token};
    } catch (Mistake& mistake) {
      failure_ = {std::move(mistake)};
    }
  }

  // The result is null if the attempt has failed.
  std::unique_ptr<ast::Tree> take_tree() { return std::move(tree_); }

  const diagnostics::Diagnostic& error() const { return failure_.mistake.diagnostic; }

  std::optional<Repair> repair() const { return find_repair(code_, tokens_, failure_); }

  // The file's statements before this offset are sound.
  std::uint32_t sound_end() const { return sound_end_; }

  std::size_t token_count() const { return tokens_.list.size(); }

 private:
  void build_tree() {
    TokenReader reader(code_, tokens_.list);
    Pbc parser(&reader);
    parser.setBuildParseTree(false);
    parser.setErrorHandler(std::make_shared<StopAtFirstError>());

    auto tree = std::make_unique<ast::Tree>();
    Builder builder(code_, tokens_, *tree);

    while (!reader.at_end()) {
      // The lexer's own mistake has no place among the tokens.
      if (const std::uint32_t start = reader.begin_statement(); start < code_.text.size()) {
        sound_end_ = start;
      }
      builder.add_line(*parser.line());
      parser.getTreeTracker().reset();
    }

    builder.finish();
    tree->mistakes = tokens_.overruns;
    tree_ = std::move(tree);
  }

  const Code& code_;
  Tokens tokens_;
  std::unique_ptr<ast::Tree> tree_;
  Failure failure_;
  std::uint32_t sound_end_ = 0;
};

// The code is repaired a mistake at a time, and parsed again. So the grammar judges all that is
// left, and the lexer never goes on from a state that a mistake has put it in.
class RecoveringParser {
 public:
  explicit RecoveringParser(Code code)
      : code_(std::move(code)), tokens_left_(spare_tokens + 2 * code_.text.size()) {}

  // The first attempt has failed, and was made on the same text.
  Parsed parse(const Attempt& first) {
    for (std::optional<Attempt> later; !has_given_up_;) {
      const Attempt& failed = later ? *later : first;
      std::optional<Repair> repair = failed.repair();
      if (!repair) {
        return failed.error();
      }

      mend(std::move(*repair), failed);
      if (std::unique_ptr<ast::Tree> tree =
              later.emplace(code_, Attempt::Overruns::Fail).take_tree()) {
        return finish(std::move(tree));
      }
    }
    return mistakes_.front();
  }

 private:
  // All the attempts together lex so many tokens more than a few whole parses do.
  static constexpr std::size_t spare_tokens = 1'000'000;

  static constexpr std::size_t max_mistakes = 50;

  // So many repairs in a row may fail to get past one mistake.
  static constexpr int most_retries = 3;

  void mend(Repair repair, const Attempt& failed) {
    const bool is_new = !is_follow_on(repair);
    retries_ = is_new ? 0 : retries_ + 1;

    has_given_up_ =
        retries_ > most_retries || tokens_left_ == 0 || mistakes_.size() == max_mistakes;
    tokens_left_ -= std::min(tokens_left_, failed.token_count());

    if (has_given_up_) {
      mistakes_.back().note("the rest of the file is not checked, so more mistakes may follow");
      repair.place = {failed.sound_end(), static_cast<std::uint32_t>(code_.text.size())};
      repair.replacement = "nil";
    } else if (is_new) {
      mistakes_.push_back(std::move(repair.mistake));
    }

    taken_out_.insert(code_.origin(repair.place.begin, repair.place.end));
    apply_repair(repair, code_);
  }

  // A repair may leave more of the same mistake on its line.
  bool is_follow_on(const Repair& repair) const {
    const Place line = Layout(code_.text).line_at(repair.offset).place;
    const auto is_on_line = [&](const Segment& segment) {
      return line.begin <= segment.offset && segment.offset < line.end &&
             taken_out_.contains(segment.origin);
    };

    return taken_out_.contains(code_.origin(line.begin, line.begin + 1)) ||
           std::ranges::any_of(code_.segments, is_on_line) ||
           std::ranges::count(mistakes_, repair.mistake.location,
                              &diagnostics::Diagnostic::location) > 0;
  }

  Parsed finish(std::unique_ptr<ast::Tree> tree) {
    for (ast::Node& node : tree->nodes) {
      if (std::holds_alternative<ast::Nil>(node.kind) && taken_out_.contains(node.location)) {
        node.kind = ast::Broken{};
      }
    }

    tree->mistakes = std::move(mistakes_);
    return tree;
  }

  Code code_;
  std::size_t tokens_left_;
  std::vector<diagnostics::Diagnostic> mistakes_;
  std::set<source::Location> taken_out_;
  int retries_ = 0;
  bool has_given_up_ = false;
};

}  // namespace
}  // namespace syntax

Parsed parse(const Code& code, AfterMistake after) {
  try {
    syntax::Attempt attempt(code, syntax::Attempt::Overruns::Warn);
    if (std::unique_ptr<ast::Tree> tree = attempt.take_tree()) {
      return tree;
    }
    if (after == AfterMistake::GoOn) {
      return syntax::RecoveringParser(code).parse(attempt);
    }

    const std::optional<syntax::Repair> repair = attempt.repair();
    return repair ? repair->mistake : attempt.error();
  } catch (const BareHole& hole) {
    return hole;
  }
}

}  // namespace pwc::frontend::pbc
