#include "compiler/backend/plan/used_expressions.h"

#include <absl/container/inlined_vector.h>

#include "runtime/plan/limits.h"
#include "runtime/plan/plan_error.h"

namespace pwc::backend {

UsedExpressions::UsedExpressions(const plan::Expressions& all)
    : all_(all),
      numbers_(all.numbers.size()),
      strings_(all.strings.size()),
      texts_(all.texts.size()),
      options_(all.options.size()),
      tables_(all.tables.size()),
      zones_(all.zones.size()),
      recurrences_(all.recurrences.size()) {}

template <class Id, class Copy>
Id UsedExpressions::renumber(Renumbering<Id>& ids, Id id, Copy copy) {
  std::optional<Id>& renumbered = ids.at(support::index_of(id));
  if (renumbered) {
    return *renumbered;
  }

  // This only guards the stack: texts, options and numbers each add their own depth.
  if (++depth_ > 3 * plan::max_expression_depth) {
    throw plan::PlanError("an expression of the plan is nested too deeply");
  }
  const Id copied = copy();
  --depth_;

  renumbered = copied;
  return copied;
}

plan::NumberId UsedExpressions::use(plan::NumberId id) {
  return renumber(numbers_, id, [&] {
    const plan::Node& node = all_.numbers[id];
    const int operands = plan::operand_count(node.op);

    return used_.numbers.add({.op = node.op,
                              .left = operands > 0 ? use(node.left) : plan::NumberId{},
                              .right = operands > 1 ? use(node.right) : plan::NumberId{},
                              .value = use_value(node)});
  });
}

std::int64_t UsedExpressions::use_value(const plan::Node& node) {
  const auto entry = [&]<class Id>(Renumbering<Id>& ids, const auto& from, auto& to) {
    const auto id = static_cast<Id>(node.value);
    return static_cast<std::int64_t>(renumber(ids, id, [&] { return to.add(from[id]); }));
  };

  switch (node.op) {
    case plan::Op::Lookup:
      return entry(tables_, all_.tables, used_.tables);
    case plan::Op::ToWall:
    case plan::Op::ToInstant:
      return entry(zones_, all_.zones, used_.zones);
    case plan::Op::InstanceAt:
    case plan::Op::InstanceIndex:
      return static_cast<std::int64_t>(use(static_cast<plan::RecurrenceId>(node.value)));
    default:
      return node.value;
  }
}

plan::RecurrenceId UsedExpressions::use(plan::RecurrenceId id) {
  return renumber(recurrences_, id, [&] { return used_.recurrences.add(all_.recurrences[id]); });
}

plan::StringId UsedExpressions::use(plan::StringId id) {
  return renumber(strings_, id, [&] { return used_.strings.add(all_.strings[id]); });
}

plan::TextId UsedExpressions::use(plan::TextId id) {
  return renumber(texts_, id, [&] {
    absl::InlinedVector<plan::Piece, 16> pieces;
    for (const plan::Piece& piece : all_.texts[id]) {
      pieces.push_back(use(piece));
    }
    return used_.texts.add(pieces);
  });
}

plan::OptionsId UsedExpressions::use(plan::OptionsId id) {
  return renumber(options_, id, [&] {
    std::vector<plan::TextId> options;
    for (const plan::TextId option : all_.options[id]) {
      options.push_back(use(option));
    }
    return used_.options.add(options);
  });
}

plan::Span UsedExpressions::use(const plan::Span& span) {
  return {use(span.first), use(span.last), span.step};
}

plan::Piece UsedExpressions::use(const plan::Piece& piece) {
  if (const auto* literal = std::get_if<plan::Literal>(&piece)) {
    return plan::Literal{use(literal->string)};
  }
  if (const auto* digits = std::get_if<plan::Digits>(&piece)) {
    return plan::Digits{use(digits->number), digits->width, digits->pad};
  }
  if (const auto* choice = std::get_if<plan::Choice>(&piece)) {
    return plan::Choice{use(choice->index), use(choice->options)};
  }
  if (const auto* call = std::get_if<plan::Call>(&piece)) {
    return plan::Call{call->function, use(call->arguments)};
  }

  const auto& joined = std::get<plan::Joined>(piece);
  return plan::Joined{use(joined.item), use(joined.span), use(joined.separator)};
}

}  // namespace pwc::backend
