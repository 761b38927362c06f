#include "compiler/ir/texts.h"

#include <algorithm>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>
#include <absl/hash/hash.h>

#include "compiler/ir/id_index.h"
#include "runtime/plan/evaluate.h"

namespace pwc::ir {
namespace {

template <class... Ids>
std::uint64_t packed(Ids... ids) {
  constexpr std::uint64_t odd = 0x9E37'79B9'7F4A'7C15;

  std::uint64_t all = 0;
  ((all = all * odd + static_cast<std::uint64_t>(ids)), ...);
  return all;
}

// The digest is the same for equal pieces, and seldom for others.
std::uint64_t digest_of(const plan::Piece& piece) {
  if (const auto* literal = std::get_if<plan::Literal>(&piece)) {
    return packed(literal->string);
  }
  if (const auto* digits = std::get_if<plan::Digits>(&piece)) {
    return packed(digits->number, digits->width, digits->pad);
  }
  if (const auto* choice = std::get_if<plan::Choice>(&piece)) {
    return packed(choice->index, choice->options);
  }
  if (const auto* called = std::get_if<plan::Call>(&piece)) {
    return packed(called->arguments, called->function);
  }

  const auto& joined = std::get<plan::Joined>(piece);
  return packed(joined.item, joined.span.first, joined.span.last, joined.separator);
}

std::size_t hash_of(std::span<const plan::Piece> pieces) {
  std::size_t hash = 0;
  for (const plan::Piece& piece : pieces) {
    hash = absl::HashOf(hash, digest_of(piece));
  }
  return hash;
}

}  // namespace

struct Texts::Index {
  IdIndex<plan::StringId> strings;
  IdIndex<plan::TextId> texts;
  absl::flat_hash_map<std::vector<plan::TextId>, plan::OptionsId> options;
  absl::flat_hash_map<Number, Text> dates;
  support::Store<plan::TextId, Variables> text_variables;
  support::Store<plan::OptionsId, Variables> option_variables;
};

Texts::Texts(plan::Expressions& expressions, Algebra& algebra)
    : expressions_(expressions), algebra_(algebra), index_(std::make_unique<Index>()) {}

Texts::~Texts() = default;

Text Texts::digits(Number number, int width, char pad) {
  if (number.is_constant()) {
    std::string literal;
    plan::append_digits(literal, *number.constant(), width, pad);
    return literal;
  }

  // Padding that never shows would tell equal texts apart.
  if (width <= 1) {
    width = 0;
    pad = '0';
  }

  Text text;
  text.append_hole(plan::Digits{algebra_.store(number), static_cast<std::uint8_t>(width), pad});
  return text;
}

Text Texts::date(Number day) {
  const auto spell = [&] {
    Text text = digits(algebra_.year(day), 4);
    text.append_literal("-").append(digits(algebra_.month(day), 2));
    text.append_literal("-").append(digits(algebra_.day_of_month(day), 2));
    return text;
  };
  if (day.is_constant()) {
    return spell();
  }

  // Nearly every name has one of the same few dates in it.
  const auto [entry, is_new] = index_->dates.try_emplace(day);
  if (is_new) {
    entry->second = spell();
  }
  return entry->second;
}

Text Texts::choice(Number index, const std::vector<Text>& options) {
  const auto is_like_first = [&](const Text& option) { return option == options.front(); };
  if (index.is_constant() || std::ranges::all_of(options, is_like_first)) {
    return options[std::clamp<std::int64_t>(index.constant().value_or(0), 0,
                                            std::ssize(options) - 1)];
  }

  Text text;
  const plan::OptionsId stored = store(options);
  text.append_hole(plan::Choice{algebra_.store(index), stored});
  return text;
}

Text Texts::call(el::Function function, const std::vector<Text>& arguments) {
  Text text;
  text.append_hole(plan::Call{function, store(arguments)});
  return text;
}

plan::OptionsId Texts::store(const std::vector<Text>& options) {
  std::vector<plan::TextId> ids;
  ids.reserve(options.size());
  for (const Text& option : options) {
    ids.push_back(store(option));
  }
  return store_options(ids);
}

plan::OptionsId Texts::store_options(const std::vector<plan::TextId>& ids) {
  const auto [entry, is_new] = index_->options.try_emplace(ids);
  if (is_new) {
    Variables read;
    for (const plan::TextId id : ids) {
      read = read | index_->text_variables[id];
    }

    entry->second = expressions_.options.add(ids);
    index_->option_variables.add(read);
  }
  return entry->second;
}

Text Texts::joined(const Text& item, const plan::Span& span, std::string_view separator) {
  Text text;
  text.append_hole(plan::Joined{store(item), span, intern(separator)});
  return text;
}

plan::Span Texts::span(Number first, Number last, int step) {
  return {algebra_.store(first), algebra_.store(last), step};
}

Text Texts::with_item(const Text& text, Number value) {
  Text result;
  for (std::size_t index = 0; index < text.holes().size(); ++index) {
    result.append_literal(text.literal_before(index));
    result.append(piece_with_item(text.holes()[index].piece, value));
  }
  result.append_literal(text.literal_before(text.holes().size()));
  return result;
}

std::vector<Text> Texts::with_item(plan::OptionsId options, Number value) {
  // The ids are copied, since storing more options moves them.
  const std::span<const plan::TextId> stored = expressions_.options[options];
  const std::vector ids(stored.begin(), stored.end());

  std::vector<Text> replaced;
  replaced.reserve(ids.size());
  for (const plan::TextId id : ids) {
    replaced.push_back(with_item(load(id), value));
  }
  return replaced;
}

Text Texts::piece_with_item(const plan::Piece& piece, Number value) {
  const auto replaced = [&](plan::NumberId id) {
    return algebra_.with_item(algebra_.load(id), value);
  };

  if (const auto* number = std::get_if<plan::Digits>(&piece)) {
    return digits(replaced(number->number), number->width, number->pad);
  }

  if (const auto* chosen = std::get_if<plan::Choice>(&piece)) {
    const Number index = replaced(chosen->index);
    if (index_->option_variables[chosen->options].item) {
      return choice(index, with_item(chosen->options, value));
    }

    // A table has too many options to copy.
    const std::span<const plan::TextId> options = expressions_.options[chosen->options];
    return index.is_constant()
               ? load(options[std::clamp<std::int64_t>(*index.constant(), 0,
                                                       std::ssize(options) - 1)])
               : Text().append_hole(plan::Choice{algebra_.store(index), chosen->options});
  }

  if (const auto* called = std::get_if<plan::Call>(&piece)) {
    return call(called->function, with_item(called->arguments, value));
  }

  // A join has an `Item` of its own.
  plan::Joined inner = std::get<plan::Joined>(piece);
  inner.span = span(replaced(inner.span.first), replaced(inner.span.last), inner.span.step);

  Text text;
  text.append_hole(inner);
  return text;
}

Variables Texts::variables(const Text& text) const {
  Variables read;
  for (const Text::Hole& hole : text.holes()) {
    read = read | variables(hole.piece);
  }
  return read;
}

Variables Texts::variables(const plan::Piece& piece) const {
  const auto read_by = [&](plan::NumberId id) { return algebra_.variables({id, 0}); };

  if (std::holds_alternative<plan::Literal>(piece)) {
    return {};
  }
  if (const auto* number = std::get_if<plan::Digits>(&piece)) {
    return read_by(number->number);
  }
  if (const auto* chosen = std::get_if<plan::Choice>(&piece)) {
    return read_by(chosen->index) | index_->option_variables[chosen->options];
  }
  if (const auto* called = std::get_if<plan::Call>(&piece)) {
    return Variables{.run = true} | index_->option_variables[called->arguments];
  }

  const auto& inner = std::get<plan::Joined>(piece);
  const Variables of_item{.run = index_->text_variables[inner.item].run};
  return read_by(inner.span.first) | read_by(inner.span.last) | of_item;
}

std::string Texts::render(const Text& text, const plan::Moment& moment) const {
  std::string out;
  for (std::size_t index = 0; index < text.holes().size(); ++index) {
    out += text.literal_before(index);
    plan::append_piece(out, expressions_, text.holes()[index].piece, moment);
  }
  out += text.literal_before(text.holes().size());
  return out;
}

plan::StringId Texts::intern(std::string_view string) {
  return index_->strings.find_or_add(
      absl::HashOf(string), [&](plan::StringId id) { return expressions_.strings[id] == string; },
      [&] { return expressions_.strings.add(std::string(string)); });
}

plan::TextId Texts::store(const Text& text) {
  absl::InlinedVector<plan::Piece, 16> pieces;

  for (std::size_t index = 0; index <= text.holes().size(); ++index) {
    if (const std::string_view literal = text.literal_before(index); !literal.empty()) {
      pieces.emplace_back(plan::Literal{intern(literal)});
    }
    if (index < text.holes().size()) {
      pieces.push_back(text.holes()[index].piece);
    }
  }
  return store_pieces(pieces);
}

plan::TextId Texts::store_pieces(std::span<const plan::Piece> pieces) {
  return index_->texts.find_or_add(
      hash_of(pieces),
      [&](plan::TextId id) { return std::ranges::equal(expressions_.texts[id], pieces); },
      [&] {
        Variables read;
        for (const plan::Piece& piece : pieces) {
          read = read | variables(piece);
        }

        index_->text_variables.add(read);
        return expressions_.texts.add(pieces);
      });
}

Text Texts::load(plan::TextId id) const {
  Text text;
  for (const plan::Piece& piece : expressions_.texts[id]) {
    if (const auto* literal = std::get_if<plan::Literal>(&piece)) {
      text.append_literal(expressions_.strings[literal->string]);
    } else {
      text.append_hole(piece);
    }
  }
  return text;
}

}  // namespace pwc::ir
