#include "runtime/plan/limits.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "runtime/plan/plan_error.h"

namespace pwc::plan {
namespace {

// An expression is weighed as if it were written out as a tree.
struct Weight {
  int depth = 0;
  std::int64_t cost = 0;

  void include(Weight part) {
    depth = std::max(depth, part.depth);
    cost += part.cost;
  }
};

class Scales {
 public:
  explicit Scales(const Expressions& expressions)
      : expressions_(expressions), options_(expressions.options.size()) {}

  void weigh_numbers() {
    for (const Node& node : expressions_.numbers) {
      Weight operands;
      if (operand_count(node.op) > 0) {
        operands.include(numbers_[node.left]);
      }
      if (operand_count(node.op) > 1) {
        operands.include(numbers_[node.right]);
      }
      numbers_.add(enclose(operands, max_number_cost));
    }
  }

  void weigh_texts() {
    for (std::size_t index = 0; index < expressions_.texts.size(); ++index) {
      Weight pieces;
      for (const Piece& piece : expressions_.texts[static_cast<TextId>(index)]) {
        pieces.include(std::visit([&](const auto& kind) { return weigh(kind); }, piece));
      }
      texts_.add(enclose(pieces, max_evaluation_steps));
    }
  }

 private:
  static Weight enclose(Weight parts, std::int64_t max_cost) {
    if (parts.depth >= max_expression_depth) {
      throw PlanError("an expression of the plan is nested too deeply");
    }
    if (parts.cost >= max_cost) {
      throw PlanError("an expression of the plan is too large");
    }
    return {parts.depth + 1, parts.cost + 1};
  }

  Weight weigh(const Literal& literal) const {
    return {0, 1 + std::ssize(expressions_.strings[literal.string])};
  }

  Weight weigh(const Digits& digits) const { return {0, numbers_[digits.number].cost}; }

  Weight weigh(const Choice& choice) {
    Weight weight = heaviest_of(choice.options);
    weight.cost += numbers_[choice.index].cost;
    return weight;
  }

  Weight weigh(const Call& call) {
    Weight weight = heaviest_of(call.arguments);
    weight.cost *= std::ssize(expressions_.options[call.arguments]);
    weight.cost = std::min(weight.cost, max_evaluation_steps);
    return weight;
  }

  Weight heaviest_of(OptionsId options) {
    std::optional<Weight>& known = options_[support::index_of(options)];
    if (known) {
      return *known;
    }

    Weight& heaviest = known.emplace();
    for (const TextId option : expressions_.options[options]) {
      heaviest.depth = std::max(heaviest.depth, texts_[option].depth);
      heaviest.cost = std::max(heaviest.cost, texts_[option].cost);
    }
    return heaviest;
  }

  Weight weigh(const Joined& joined) const {
    Weight weight = texts_[joined.item];
    weight.cost += numbers_[joined.span.first].cost + numbers_[joined.span.last].cost;
    return weight;
  }

  const Expressions& expressions_;
  support::Store<NumberId, Weight> numbers_;
  support::Store<TextId, Weight> texts_;
  std::vector<std::optional<Weight>> options_;
};

}  // namespace

void check_limits(const Expressions& expressions) {
  Scales scales(expressions);
  scales.weigh_numbers();
  scales.weigh_texts();
}

}  // namespace pwc::plan
