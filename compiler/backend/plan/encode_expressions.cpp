#include "compiler/backend/plan/encoder.h"
#include "runtime/plan/limits.h"

namespace pwc::backend {
namespace {

template <class Id>
std::uint32_t raw(Id id) {
  return static_cast<std::uint32_t>(id);
}

format::Span stored_span(const plan::Span& span) {
  return {raw(span.first), raw(span.last), span.step};
}

// Strings, texts and options are stored end to end, each kind by itself.
struct Sequences {
  explicit Sequences(const plan::Expressions& expressions) {
    for (const std::string& string : expressions.strings) {
      string_bytes += string;
      string_lengths.push_back(raw(string.size()));
    }

    for (std::size_t index = 0; index < expressions.texts.size(); ++index) {
      const auto text = expressions.texts[static_cast<plan::TextId>(index)];
      for (const plan::Piece& piece : text) {
        text_pieces.push_back(stored_piece(piece));
      }
      text_lengths.push_back(raw(text.size()));
    }

    for (std::size_t index = 0; index < expressions.options.size(); ++index) {
      const auto options = expressions.options[static_cast<plan::OptionsId>(index)];
      for (const plan::TextId option : options) {
        option_texts.push_back(raw(option));
      }
      option_lengths.push_back(raw(options.size()));
    }
  }

  format::Piece stored_piece(const plan::Piece& piece) {
    if (const auto* literal = std::get_if<plan::Literal>(&piece)) {
      return {raw(literal->string), 0, format::PieceKind::Literal, 0, 0};
    }
    if (const auto* digits = std::get_if<plan::Digits>(&piece)) {
      return {raw(digits->number), 0, format::PieceKind::Digits, digits->width,
              static_cast<std::uint8_t>(digits->pad)};
    }
    if (const auto* choice = std::get_if<plan::Choice>(&piece)) {
      return {raw(choice->index), raw(choice->options), format::PieceKind::Choice, 0, 0};
    }
    if (const auto* call = std::get_if<plan::Call>(&piece)) {
      return {raw(call->function), raw(call->arguments), format::PieceKind::Call, 0, 0};
    }

    const auto& joined = std::get<plan::Joined>(piece);
    joins.emplace_back(raw(joined.item), stored_span(joined.span), raw(joined.separator));
    return {raw(joins.size() - 1), 0, format::PieceKind::Joined, 0, 0};
  }

  std::string string_bytes;
  std::vector<std::uint32_t> string_lengths;
  std::vector<format::Piece> text_pieces;
  std::vector<std::uint32_t> text_lengths;
  std::vector<format::Join> joins;
  std::vector<std::uint32_t> option_texts;
  std::vector<std::uint32_t> option_lengths;
};

}  // namespace

flatbuffers::Offset<format::Expressions> Encoder::write_expressions() {
  const plan::Expressions& expressions = used_.expressions();
  plan::check_limits(expressions);
  const Sequences sequences(expressions);

  const auto numbers = each(expressions.numbers);
  const auto string_bytes = write(sequences.string_bytes);
  const auto string_lengths = vector(sequences.string_lengths);
  const auto text_pieces = vector(sequences.text_pieces);
  const auto text_lengths = vector(sequences.text_lengths);
  const auto joins = vector(sequences.joins);
  const auto option_texts = vector(sequences.option_texts);
  const auto option_lengths = vector(sequences.option_lengths);
  const auto tables = each(expressions.tables);
  const auto zones = each(expressions.zones);
  const auto recurrences = each(expressions.recurrences);

  return format::CreateExpressions(builder_, numbers, string_bytes, string_lengths, text_pieces,
                                   text_lengths, joins, option_texts, option_lengths, tables, zones,
                                   recurrences);
}

flatbuffers::Offset<flatbuffers::String> Encoder::write(const std::string& string) {
  return builder_.CreateString(string);
}

flatbuffers::Offset<flatbuffers::String> Encoder::write(const time::Zone& zone) {
  return write(zone.name());
}

std::uint32_t Encoder::write(plan::TextId text) {
  return id(text);
}

format::Node Encoder::write(const plan::Node& node) {
  return {node.value, raw(node.left), raw(node.right), kind(node.op)};
}

format::Entry Encoder::write(const plan::Entry& entry) {
  return {id(entry.text), entry.span ? stored_span(used_.copy(*entry.span)) : format::Span()};
}

flatbuffers::Offset<format::Lookup> Encoder::write(const plan::Table& table) {
  return format::CreateLookup(builder_, table.first, vector(table.values));
}

flatbuffers::Offset<format::Recurrence> Encoder::write(const time::Recurrence& recurrence) {
  return format::CreateRecurrence(builder_, recurrence.origin, recurrence.count,
                                  kind(recurrence.unit), write(recurrence.zone));
}

}  // namespace pwc::backend
