#include "compiler/frontend/pbc/partial/witness.h"

#include <utility>

#include "compiler/frontend/pbc/partial/text_rules.h"
#include "runtime/plan/bounds.h"

namespace pwc::frontend::pbc {
namespace {

constexpr std::int64_t few_days = 16;

}  // namespace

Witness::Witness(Tabulator& tabulator, time::DaySet candidates, const source::Location& place,
                 ItemGuards* const& items)
    : tabulator_(tabulator),
      live_(std::move(candidates)),
      live_count_(live_.size()),
      day_(live_.extent().first),
      place_(place),
      items_(items) {}

bool Witness::is_narrow() const {
  return live_count_ <= few_days;
}

std::int64_t Witness::pin(ir::Number number) {
  if (const std::optional<std::int64_t> constant = number.constant()) {
    return *constant;
  }

  if (algebra().variables(number).item && !tabulator_.is_over_items()) {
    return item_guards().pin(number);
  }

  const ir::Number term = number.term();
  if (live_count_ > 1 && pinned_.insert(algebra().store(term)).second) {
    keep_days_where(term, value_on_day(term));
  }
  return value_on_day(number);
}

std::string Witness::pin(const ir::Text& text) {
  std::string value;
  for (std::size_t index = 0; index < text.holes().size(); ++index) {
    value += text.literal_before(index);
    value += pin(open_hole(*this, text.holes()[index].piece));
  }
  value += text.literal_before(text.holes().size());
  return value;
}

bool Witness::less(ir::Number left, ir::Number right) {
  return holds(algebra().less(left, right));
}

bool Witness::equal(ir::Number left, ir::Number right) {
  return holds(algebra().equal(left, right));
}

std::int64_t Witness::value_on_day(ir::Number number) const {
  return algebra().evaluate(number, tabulator_.moment(day_));
}

ItemGuards& Witness::item_guards() const {
  if (items_ == nullptr) {
    throw SpansRefused{};
  }
  return *items_;
}

ir::Bounds Witness::bounds(ir::Number number) const {
  if (items_ == nullptr || !algebra().variables(number).item) {
    return algebra().bounds(number);
  }

  const plan::Expressions& expressions = algebra().expressions();
  const plan::Node node = algebra().node_of(number);

  ir::Bounds base = items_->bounds();
  if (node.op != plan::Op::Item) {
    const ir::Bounds left = bounds(algebra().load(node.left));
    const bool is_binary = plan::operand_count(node.op) == 2;
    const ir::Bounds right = is_binary ? bounds(algebra().load(node.right)) : ir::Bounds{0, 0};
    base = plan::bounds_of(expressions, node, left, right);
  }
  return plan::bounds_of(expressions, {plan::Op::Add}, base, algebra().bounds(number.addend()));
}

void Witness::keep_days_where(ir::Number number, std::int64_t value) {
  if (is_narrow()) {
    if (few_.empty()) {
      few_ = live_.days();
    }

    const auto differs = [&](time::Day day) {
      return algebra().evaluate(number, tabulator_.moment(day)) != value;
    };
    if (std::erase_if(few_, differs) == 0) {
      return;
    }

    live_ = {};
    for (const time::Day day : few_) {
      live_.insert(day);
    }
  } else {
    tabulator_.budget().spend(std::ssize(live_.words()) / Budget::units_per_step);

    const time::DaySet& passing = tabulator_.days_where(number, value);
    if (passing.includes(live_)) {
      return;
    }
    live_ &= passing;
  }

  const std::int64_t before = std::exchange(live_count_, live_.size());
  const double share = static_cast<double>(live_count_) / static_cast<double>(before);
  if (share < narrowest_share_) {
    narrowest_share_ = share;
    narrowest_guard_ = place_;
  }
}

}  // namespace pwc::frontend::pbc
