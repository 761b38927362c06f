#include "compiler/frontend/pbc/dsl/shell_quote.h"

#include <algorithm>
#include <cctype>

#include "compiler/frontend/pbc/partial/secret_holes.h"
#include "runtime/el/calls.h"
#include "runtime/support/shell_words.h"

namespace pwc::frontend::pbc {
namespace {

bool needs_no_quotes(const ir::Text& text) {
  const auto is_plain = [](unsigned char byte) {
    return std::isalnum(byte) != 0 ||
           std::string_view("_-./:,@%+").find(static_cast<char>(byte)) != std::string_view::npos;
  };
  const auto is_number = [](const ir::Text::Hole& hole) {
    const auto* digits = std::get_if<plan::Digits>(&hole.piece);
    return digits != nullptr && digits->pad == '0';
  };

  return text != ir::Text() && text.literals().all_of(is_plain) &&
         std::ranges::all_of(text.holes(), is_number);
}

// The quotes are escaped in every text that the holes can give.
class QuoteEscaper {
 public:
  QuoteEscaper(const ir::Algebra& algebra, ir::Texts& texts) : algebra_(algebra), texts_(texts) {}

  ir::Text escape(const ir::Text& text) const {
    ir::Text escaped;
    for (std::size_t index = 0; index < text.holes().size(); ++index) {
      escaped.append_literal(support::escape_quotes(text.literal_before(index)));
      escaped.append(escape_hole(text.holes()[index].piece));
    }
    return escaped.append_literal(support::escape_quotes(text.literal_before(text.holes().size())));
  }

 private:
  ir::Text escape_hole(const plan::Piece& hole) const {
    const plan::Expressions& expressions = algebra_.expressions();

    if (const auto* join = std::get_if<plan::Joined>(&hole)) {
      const std::string separator = support::escape_quotes(expressions.strings[join->separator]);
      return texts_.joined(escape(texts_.load(join->item)), join->span, separator);
    }

    const auto* choice = std::get_if<plan::Choice>(&hole);
    if (choice == nullptr) {
      return ir::Text().append_hole(hole);
    }

    const std::span<const plan::TextId> stored = expressions.options[choice->options];
    std::vector<ir::Text> options;
    for (const plan::TextId option : std::vector(stored.begin(), stored.end())) {
      options.push_back(escape(texts_.load(option)));
    }
    return texts_.choice(algebra_.load(choice->index), options);
  }

  const ir::Algebra& algebra_;
  ir::Texts& texts_;
};

}  // namespace

ir::Text shell_quote(const ir::Algebra& algebra, ir::Texts& texts, const ir::Text& text) {
  return needs_no_quotes(text) ? text : in_shell_quotes(algebra, texts, text);
}

ir::Text in_shell_quotes(const ir::Algebra& algebra, ir::Texts& texts, const ir::Text& text) {
  if (holds_secret(algebra.expressions(), text)) {
    return texts.call(el::Function::ShellWord, {text});
  }
  return ir::Text("'") + QuoteEscaper(algebra, texts).escape(text) + "'";
}

}  // namespace pwc::frontend::pbc
