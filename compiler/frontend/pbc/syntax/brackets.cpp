#include "compiler/frontend/pbc/syntax/brackets.h"

#include <algorithm>
#include <array>
#include <utility>

namespace pwc::frontend::pbc::syntax {
namespace {

std::optional<Bracket::Kind> kind_opened_by(int type) {
  switch (type) {
    case Pbc::BLOCK_BEGIN:
    case Pbc::IF:
    case Pbc::CASE:
    case Pbc::WHILE:
    case Pbc::FOR:
    case Pbc::BEGIN:
    case Pbc::DEF:
    case Pbc::CLASS:
    case Pbc::SINGLETON_CLASS:
      return Bracket::Kind::Block;
    case Pbc::GROUP_BEGIN:
    case Pbc::ARGUMENTS_BEGIN:
    case Pbc::PARAMETERS_BEGIN:
    case Pbc::ARRAY_BEGIN:
    case Pbc::INDEX_BEGIN:
    case Pbc::HASH_BEGIN:
      return Bracket::Kind::List;
    case Pbc::STRING:
    case Pbc::STRING_BEGIN:
    case Pbc::SYMBOL_BEGIN:
    case Pbc::REGEXP_BEGIN:
    case Pbc::BACKTICK_BEGIN:
    case Pbc::LABEL_BEGIN:
      return Bracket::Kind::Literal;
    case Pbc::INTERPOLATION_BEGIN:
      return Bracket::Kind::Interpolation;
    default:
      return std::nullopt;
  }
}

bool is_closer(int type) {
  constexpr std::array closers{Pbc::BLOCK_END,        Pbc::END,         Pbc::GROUP_END,
                               Pbc::ARGUMENTS_END,    Pbc::ARRAY_END,   Pbc::INDEX_END,
                               Pbc::PARAMETERS_END,   Pbc::LITERAL_END, Pbc::HASH_END,
                               Pbc::INTERPOLATION_END};
  return std::ranges::find(closers, type) != closers.end();
}

bool may_precede_statement(int type) {
  constexpr std::array types{Pbc::NEWLINE, Pbc::BLOCK_BEGIN, Pbc::PARAMETERS_END, Pbc::THEN,
                             Pbc::ELSE,    Pbc::BEGIN,       Pbc::ENSURE,         Pbc::CASE};
  return std::ranges::find(types, type) != types.end();
}

class BracketPairer {
 public:
  explicit BracketPairer(const Layout& layout) : layout_(layout) {}

  Brackets pair(const std::vector<Token>& tokens, std::uint32_t offset) {
    bool is_found = false;

    for (const Token& token : tokens) {
      // The last token stands for wherever the lexer stopped.
      const bool is_last = &token == &tokens.back();
      const std::uint32_t begin = is_last ? offset : token.place.begin;
      if (!is_closer(token.type) && token.type != Pbc::NEWLINE && !(is_last && is_found)) {
        note_statement(begin);
      }

      if (!is_found && begin == offset) {
        is_found = true;
        note_position(offset);
      }
      take(token);
    }
    return std::move(brackets_);
  }

 private:
  struct Level {
    // The file has no bracket, and neither has a call without parentheses.
    Bracket* bracket = nullptr;

    bool holds_statements = true;
    bool is_definition = false;
    bool is_in_literal = false;
    std::uint32_t statement = 0;
  };

  void note_statement(std::uint32_t offset) {
    Level& level = levels_.back();

    // No token ends the line after the name of a class or method.
    const bool follows_name = (last_type_ == Pbc::CONSTANT || last_type_ == Pbc::METHOD_NAME) &&
                              level.is_definition && level.bracket != nullptr &&
                              level.bracket->inner_statements.empty();
    if (!level.holds_statements || !(follows_name || may_precede_statement(last_type_)) ||
        !layout_.starts_line(offset)) {
      return;
    }

    level.statement = offset;
    if (level.bracket != nullptr) {
      level.bracket->inner_statements.push_back(offset);
    }
  }

  void note_position(std::uint32_t offset) {
    brackets_.statement = std::min(levels_.back().statement, offset);
    for (const Level& level : levels_) {
      if (level.bracket != nullptr) {
        brackets_.open.push_back(level.bracket);
      }
    }
  }

  void take(const Token& token) {
    last_type_ = token.type;

    if (const std::optional<Bracket::Kind> kind = kind_opened_by(token.type)) {
      open(*kind, token.place);
    }

    // A plain string is one token.
    if ((is_closer(token.type) || token.type == Pbc::STRING) && levels_.size() > 1) {
      if (Bracket* bracket = levels_.back().bracket) {
        bracket->closer = token.place;
      }
      levels_.pop_back();
    }
  }

  void open(Bracket::Kind kind, Place place) {
    Level level = levels_.back();
    level.is_definition = last_type_ == Pbc::CLASS || last_type_ == Pbc::DEF;
    level.is_in_literal |= kind == Bracket::Kind::Literal;
    level.holds_statements = kind == Bracket::Kind::Block && !level.is_in_literal;
    level.bracket = place.begin == place.end
                        ? nullptr
                        : &brackets_.all.emplace_back(Bracket{kind, place, {}, level.statement});
    levels_.push_back(level);
  }

  const Layout& layout_;
  Brackets brackets_;
  std::vector<Level> levels_{Level{}};
  int last_type_ = Pbc::NEWLINE;
};

}  // namespace

Brackets pair_brackets(const Tokens& tokens, const Layout& layout, std::uint32_t offset) {
  return BracketPairer(layout).pair(tokens.list, offset);
}

}  // namespace pwc::frontend::pbc::syntax
