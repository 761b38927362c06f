#include <algorithm>
#include <span>
#include <string_view>

#include "runtime/el/calls.h"
#include "runtime/plan/codec/decoder.h"
#include "runtime/plan/limits.h"

namespace pwc::plan {
namespace {

// Sequences lie end to end, so the next one is taken off the front.
template <class T>
std::span<const T> take_front(std::span<const T>& rest, std::uint32_t length) {
  if (length > rest.size()) {
    throw PlanError("the plan is damaged: it holds a bad length");
  }

  const std::span<const T> front = rest.first(length);
  rest = rest.subspan(length);
  return front;
}

}  // namespace

void Decoder::read_expressions(const format::Expressions& stored) {
  Expressions& expressions = plan_.expressions;

  for (Table& table : each(stored.tables())) {
    expressions.tables.add(std::move(table));
  }
  for (time::Zone& named : each(stored.zones(), [&](const auto* name) { return zone(*name); })) {
    expressions.zones.add(std::move(named));
  }
  for (time::Recurrence& recurrence : each(stored.recurrences())) {
    expressions.recurrences.add(std::move(recurrence));
  }
  each(stored.numbers(), [&](const auto* node) { return expressions.numbers.add(read(*node)); });

  read_strings(stored);
  read_options(stored);
  read_texts(stored);
  check_limits(expressions);
}

void Decoder::read_strings(const format::Expressions& stored) {
  std::span<const char> rest(stored.string_bytes()->data(), stored.string_bytes()->size());

  for (const std::uint32_t length : copy(stored.string_lengths())) {
    const std::span<const char> bytes = take_front(rest, length);
    plan_.expressions.strings.add({bytes.data(), bytes.size()});
  }
}

// The texts that options name are checked where a piece uses them.
void Decoder::read_options(const format::Expressions& stored) {
  const std::vector<TextId> ids =
      each(stored.option_texts(), [](std::uint32_t id) { return static_cast<TextId>(id); });
  std::span<const TextId> rest(ids);

  for (const std::uint32_t length : copy(stored.option_lengths())) {
    const std::span<const TextId> list = take_front(rest, length);
    plan_.expressions.options.add(list);
    texts_needed_.add(list.empty() ? 0 : support::index_of(std::ranges::max(list)) + 1);
  }
}

OptionsId Decoder::options(std::uint32_t id) const {
  const auto list = below<OptionsId>(id, texts_needed_.size(), "list of texts");
  if (texts_needed_[list] > plan_.expressions.texts.size()) {
    damaged("text");
  }
  return list;
}

void Decoder::read_texts(const format::Expressions& stored) {
  std::span<const format::Piece> rest;
  if (const auto* all = stored.text_pieces()) {
    rest = {reinterpret_cast<const format::Piece*>(all->Data()), all->size()};
  }
  std::vector<Piece> pieces;

  for (const std::uint32_t length : copy(stored.text_lengths())) {
    pieces.clear();
    for (const format::Piece& piece : take_front(rest, length)) {
      pieces.push_back(read_piece(piece, stored));
    }
    plan_.expressions.texts.add(pieces);
  }
}

Piece Decoder::read_piece(const format::Piece& stored,
                          const format::Expressions& expressions) const {
  switch (stored.kind()) {
    case format::PieceKind::Literal:
      return Literal{string(stored.subject())};

    case format::PieceKind::Digits:
      if (stored.pad() != '0' && stored.pad() != ' ') {
        damaged("padding");
      }
      return Digits{number(stored.subject()), stored.width(), static_cast<char>(stored.pad())};

    case format::PieceKind::Choice:
      if (plan_.expressions.options[options(stored.detail())].empty()) {
        damaged("choice");
      }
      return Choice{number(stored.subject()), options(stored.detail())};

    case format::PieceKind::Call:
      return Call{up_to(el::last_function, stored.subject()), options(stored.detail())};

    case format::PieceKind::Joined: {
      const auto* joins = expressions.joins();
      if (joins == nullptr || stored.subject() >= joins->size()) {
        damaged("join");
      }

      const format::Join& join = *joins->Get(stored.subject());
      return Joined{text(join.item()), read(join.span()), string(join.separator())};
    }
  }
  damaged("piece of text");
}

time::Zone Decoder::zone(const flatbuffers::String& name) {
  const std::optional<time::Zone> found = time::Zone::find(read(name));
  if (!found) {
    throw PlanError("the plan uses the time zone `" + name.str() +
                    "`, which this host does not know; install or update tzdata");
  }
  return *found;
}

std::string Decoder::read(const flatbuffers::String& stored) {
  charge(stored.size());
  return stored.str();
}

Node Decoder::read(const format::Node& stored) const {
  const Expressions& expressions = plan_.expressions;
  Node node{.op = up_to(Op::InstanceIndex, stored.op()), .value = stored.value()};

  if (operand_count(node.op) > 0) {
    node.left = number(stored.left());
  }
  if (operand_count(node.op) > 1) {
    node.right = number(stored.right());
  }

  if (node.op == Op::Lookup) {
    below<TableId>(node.value, expressions.tables.size(), "table");
  } else if (node.op == Op::ToWall || node.op == Op::ToInstant) {
    below<ZoneId>(node.value, expressions.zones.size(), "zone");
  } else if (node.op == Op::InstanceAt || node.op == Op::InstanceIndex) {
    below<RecurrenceId>(node.value, expressions.recurrences.size(), "recurrence");
  }
  return node;
}

Span Decoder::read(const format::Span& stored) const {
  if (stored.step() == 0) {
    damaged("span");
  }
  return {number(stored.first()), number(stored.last()), stored.step()};
}

Entry Decoder::read(const format::Entry& stored) const {
  Entry entry{.text = text(stored.text())};
  if (stored.span().step() != 0) {
    entry.span = read(stored.span());
  }
  return entry;
}

Table Decoder::read(const format::Lookup& stored) {
  Table table{within(stored.first(), INT64_MIN / 2, INT64_MAX / 2, "table"), copy(stored.values())};
  if (table.values.empty()) {
    damaged("table");
  }
  return table;
}

time::Recurrence Decoder::read(const format::Recurrence& stored) {
  return {.origin = within(stored.origin(), -max_instant, max_instant, "time"),
          .count = within(stored.count(), 1, std::int64_t{1} << 36, "frequency"),
          .unit = up_to(time::Recurrence::Unit::Month, stored.unit()),
          .zone = zone(*stored.zone())};
}

}  // namespace pwc::plan
