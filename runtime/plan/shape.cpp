#include "runtime/plan/shape.h"

#include <algorithm>
#include <array>
#include <cstdint>

namespace pwc::plan {
namespace {

template <class... Fields>
void append_to_key(std::string& key, Fields... fields) {
  const std::array words{static_cast<std::uint32_t>(fields)...};
  key.append(reinterpret_cast<const char*>(words.data()), sizeof(words));
}

bool number_varies(const Expressions& expressions, NumberId number, bool item_varies) {
  const Node& node = expressions.numbers[number];
  const int operands = operand_count(node.op);

  if (operands == 0) {
    return node.op == Op::Item ? item_varies : node.op != Op::Constant;
  }
  return number_varies(expressions, node.left, item_varies) ||
         (operands == 2 && number_varies(expressions, node.right, item_varies));
}

bool span_varies(const Expressions& expressions, const Span& span, bool item_varies) {
  return number_varies(expressions, span.first, item_varies) ||
         number_varies(expressions, span.last, item_varies);
}

bool text_varies(const Expressions& expressions, TextId text, bool item_varies);

bool piece_varies(const Expressions& expressions, const Piece& piece, bool item_varies) {
  if (const auto* digits = std::get_if<Digits>(&piece)) {
    return number_varies(expressions, digits->number, item_varies);
  }

  if (const auto* choice = std::get_if<Choice>(&piece)) {
    bool varies = number_varies(expressions, choice->index, item_varies);
    for (const TextId option : expressions.options[choice->options]) {
      varies = varies || text_varies(expressions, option, item_varies);
    }
    return varies;
  }

  const auto* joined = std::get_if<Joined>(&piece);
  return joined != nullptr && (span_varies(expressions, joined->span, item_varies) ||
                               text_varies(expressions, joined->item, false));
}

bool text_varies(const Expressions& expressions, TextId text, bool item_varies) {
  for (const Piece& piece : expressions.texts[text]) {
    if (piece_varies(expressions, piece, item_varies)) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::optional<std::string_view> Shape::middle_of(std::string_view name) const {
  if (name.size() < prefix.size() + suffix.size() || !name.starts_with(prefix) ||
      !name.ends_with(suffix)) {
    return std::nullopt;
  }
  return name.substr(prefix.size(), name.size() - prefix.size() - suffix.size());
}

Shape shape_of(const Expressions& expressions, TextId text) {
  Shape shape{.pieces = expressions.texts[text]};

  if (!shape.pieces.empty() && std::holds_alternative<Literal>(shape.pieces.front())) {
    shape.prefix = expressions.strings[std::get<Literal>(shape.pieces.front()).string];
    shape.pieces = shape.pieces.subspan(1);
  }
  if (!shape.pieces.empty() && std::holds_alternative<Literal>(shape.pieces.back())) {
    shape.suffix = expressions.strings[std::get<Literal>(shape.pieces.back()).string];
    shape.pieces = shape.pieces.first(shape.pieces.size() - 1);
  }
  return shape;
}

void trim_shared_text(std::span<Shape* const> shapes) {
  std::string_view head = shapes.front()->prefix;
  std::string_view tail = shapes.front()->suffix;

  for (const Shape* shape : shapes) {
    head = {head.begin(), std::ranges::mismatch(head, shape->prefix).in1};
    const auto ends =
        std::mismatch(tail.rbegin(), tail.rend(), shape->suffix.rbegin(), shape->suffix.rend());
    tail = {ends.first.base(), tail.end()};
  }

  for (Shape* shape : shapes) {
    shape->prefix.remove_prefix(head.size());
    shape->suffix.remove_suffix(tail.size());
  }
}

std::string_view start_of(const Expressions& expressions, TextId text) {
  const std::span<const Piece> pieces = expressions.texts[text];
  const auto* choice = pieces.empty() ? nullptr : std::get_if<Choice>(&pieces.front());

  return choice == nullptr ? shape_of(expressions, text).prefix
                           : start_of(expressions, expressions.options[choice->options].front());
}

std::string key_of(std::span<const Piece> pieces, const std::optional<Span>& span) {
  const Span counted = span.value_or(Span{.step = 0});

  std::string key;
  key.reserve(16 * (pieces.size() + 1));
  append_to_key(key, counted.first, counted.last, counted.step);

  for (const Piece& piece : pieces) {
    if (const auto* literal = std::get_if<Literal>(&piece)) {
      append_to_key(key, piece.index(), literal->string);
    } else if (const auto* digits = std::get_if<Digits>(&piece)) {
      append_to_key(key, piece.index(), digits->number, digits->width, digits->pad);
    } else if (const auto* choice = std::get_if<Choice>(&piece)) {
      append_to_key(key, piece.index(), choice->index, choice->options);
    } else if (const auto* called = std::get_if<Call>(&piece)) {
      append_to_key(key, piece.index(), called->function, called->arguments);
    } else {
      const auto& joined = std::get<Joined>(piece);
      append_to_key(key, piece.index(), joined.item, joined.span.first, joined.span.last,
                    joined.span.step, joined.separator);
    }
  }
  return key;
}

bool is_undated(const Expressions& expressions, const Entry& entry) {
  const bool item_varies = entry.span && span_varies(expressions, *entry.span, false);
  return !text_varies(expressions, entry.text, item_varies);
}

std::string skeleton_of(const Expressions& expressions, TextId text) {
  constexpr std::size_t usual_length = 63;

  std::string skeleton;
  skeleton.reserve(usual_length);

  for (const Piece& piece : expressions.texts[text]) {
    if (const auto* literal = std::get_if<Literal>(&piece)) {
      skeleton += expressions.strings[literal->string];
    } else {
      skeleton += std::holds_alternative<Digits>(piece) ? digits_hole : any_hole;
    }
  }
  return skeleton;
}

}  // namespace pwc::plan
