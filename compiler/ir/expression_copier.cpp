#include "compiler/ir/expression_copier.h"

#include <absl/container/inlined_vector.h>

#include "runtime/plan/plan_error.h"

namespace pwc::ir {

template <class Id, class Make>
Id ExpressionCopier::renumber(NewIds<Id>& ids, const auto& store, Id id, Make make) {
  // The store may have grown since the last call.
  if (ids.size() < store.size()) {
    ids.resize(store.size());
  }
  if (const std::optional<Id> known = ids.at(support::index_of(id))) {
    return *known;
  }

  if (--depth_left_ < 0) {
    throw plan::PlanError("an expression of the plan is nested too deeply");
  }
  const Id copied = make();
  ++depth_left_;

  ids[support::index_of(id)] = copied;
  return copied;
}

plan::NumberId ExpressionCopier::copy(plan::NumberId id) {
  return renumber(numbers_, from_.numbers, id, [&] {
    const plan::Node& node = from_.numbers[id];
    const int operands = plan::operand_count(node.op);

    return add(plan::Node{.op = node.op,
                          .left = operands > 0 ? copy(node.left) : plan::NumberId{},
                          .right = operands > 1 ? copy(node.right) : plan::NumberId{},
                          .value = copy_value(node)});
  });
}

std::int64_t ExpressionCopier::copy_value(const plan::Node& node) {
  const auto entry = [&]<class Id>(NewIds<Id>& ids, const auto& store) {
    const auto id = static_cast<Id>(node.value);
    return static_cast<std::int64_t>(renumber(ids, store, id, [&] { return add(store[id]); }));
  };

  switch (node.op) {
    case plan::Op::Lookup:
      return entry(tables_, from_.tables);
    case plan::Op::ToWall:
    case plan::Op::ToInstant:
      return entry(zones_, from_.zones);
    case plan::Op::InstanceAt:
    case plan::Op::InstanceIndex:
      return entry(recurrences_, from_.recurrences);
    default:
      return node.value;
  }
}

plan::RecurrenceId ExpressionCopier::copy(plan::RecurrenceId id) {
  return renumber(recurrences_, from_.recurrences, id, [&] { return add(from_.recurrences[id]); });
}

plan::StringId ExpressionCopier::copy(plan::StringId id) {
  return renumber(strings_, from_.strings, id, [&] { return add(from_.strings[id]); });
}

plan::TextId ExpressionCopier::copy(plan::TextId id) {
  return renumber(texts_, from_.texts, id, [&] {
    absl::InlinedVector<plan::Piece, 16> pieces;
    for (const plan::Piece& piece : from_.texts[id]) {
      pieces.push_back(copy(piece));
    }
    return add(std::span<const plan::Piece>(pieces));
  });
}

plan::OptionsId ExpressionCopier::copy(plan::OptionsId id) {
  return renumber(options_, from_.options, id, [&] {
    std::vector<plan::TextId> options;
    for (const plan::TextId option : from_.options[id]) {
      options.push_back(copy(option));
    }
    return add(std::span<const plan::TextId>(options));
  });
}

plan::Span ExpressionCopier::copy(const plan::Span& span) {
  return {copy(span.first), copy(span.last), span.step};
}

plan::Piece ExpressionCopier::copy(const plan::Piece& piece) {
  if (const auto* literal = std::get_if<plan::Literal>(&piece)) {
    return plan::Literal{copy(literal->string)};
  }
  if (const auto* digits = std::get_if<plan::Digits>(&piece)) {
    return plan::Digits{copy(digits->number), digits->width, digits->pad};
  }
  if (const auto* choice = std::get_if<plan::Choice>(&piece)) {
    return plan::Choice{copy(choice->index), copy(choice->options)};
  }
  if (const auto* call = std::get_if<plan::Call>(&piece)) {
    return plan::Call{call->function, copy(call->arguments)};
  }

  const auto& joined = std::get<plan::Joined>(piece);
  return plan::Joined{copy(joined.item), copy(joined.span), copy(joined.separator)};
}

void ExpressionCopier::copy_all() {
  for (std::size_t index = 0; index < from_.numbers.size(); ++index) {
    copy(static_cast<plan::NumberId>(index));
  }
  for (std::size_t index = 0; index < from_.strings.size(); ++index) {
    copy(static_cast<plan::StringId>(index));
  }
  for (std::size_t index = 0; index < from_.texts.size(); ++index) {
    copy(static_cast<plan::TextId>(index));
  }
}

void ExpressionCopier::substitute(plan::StringId id, plan::StringId copied) {
  renumber(strings_, from_.strings, id, [&] { return copied; });
}

}  // namespace pwc::ir
