#include "compiler/frontend/pbc/spans/item_ranges.h"

#include <algorithm>
#include <cstdlib>
#include <string>
#include <unordered_set>

#include "compiler/frontend/pbc/ruby/lift.h"
#include "compiler/frontend/pbc/spans/arrays.h"
#include "compiler/frontend/pbc/spans/item_terms.h"

namespace pwc::frontend::pbc::spans {
namespace {

// This many days make some centuries.
constexpr std::int64_t widest_bounds = 200'000;

// Up to this many groups of evenly spaced items are each a comprehension, and need no table.
constexpr std::size_t most_even_groups = 4;

int direction_of(const ItemRange& range) {
  return range.step > 0 ? 1 : -1;
}

ir::Bounds exact_bounds(Machine& machine, ir::Number number) {
  if (const std::optional<std::int64_t> constant = number.constant()) {
    return {*constant, *constant};
  }
  return machine.witness().tabulator().bounds(number);
}

// This counts how many of `items`, which are in the range's order, come before the item `position`.
// With `weights`, each counts as its weight.
ir::Number count_before(Machine& machine, const ItemRange& range,
                        const std::vector<std::int64_t>& items, ir::Number position,
                        const std::vector<std::int64_t>& weights = {}) {
  const auto [low, high] = std::minmax(items.front(), items.back());
  plan::Table table{low - 1, std::vector<std::int64_t>(high - low + 3)};
  machine.spend(std::ssize(table.values) / Budget::units_per_step);

  std::int64_t count = 0;
  std::size_t next = 0;
  for (std::int64_t index = 0; index < std::ssize(table.values); ++index) {
    const std::int64_t item = range.step > 0 ? low - 1 + index : high + 1 - index;
    table.values[item - table.first] = count;

    for (; next < items.size() && items[next] == item; ++next) {
      count += weights.empty() ? 1 : weights[next];
    }
  }
  return machine.algebra().lookup(std::move(table), position);
}

const Portion& portion_of(const std::vector<Portion>& portions, std::int64_t item) {
  return *std::ranges::find_if(portions, [&](const Portion& one) {
    return portions.size() == 1 || one.items.contains(item);
  });
}

// The index is that of the last of `items` that is not after `position`.
ir::Number last_index(Machine& machine, const ItemRange& range,
                      const std::vector<std::int64_t>& items, ir::Number position) {
  ir::Algebra& algebra = machine.algebra();
  const ir::Number after = algebra.add(position, direction_of(range));

  return algebra.subtract(count_before(machine, range, items, after), 1);
}

// These items are evenly spaced, and belong to one portion.
struct EvenItems {
  const Portion* portion;
  std::int64_t first;
  std::int64_t last;
  std::int64_t step;
};

// An item of a selection is kept if its group is not empty.
class KeptItems {
 public:
  KeptItems(Machine& machine, const Selection& selection, const std::vector<Portion>& portions,
            std::uint32_t floor)
      : machine_(machine), algebra_(machine.algebra()), range_(selection.range), floor_(floor) {
    const std::vector<std::int64_t> possible =
        selection.only.empty() ? possible_items(machine, range_) : selection.only;
    bounds_ = item_bounds(machine, range_).value_or(ir::Bounds{});
    machine.spend(std::ssize(possible) * std::ssize(portions) / Budget::units_per_step);

    for (const std::int64_t item : possible) {
      const Portion& portion = portion_of(portions, item);

      if (!portion.group.empty()) {
        items_.push_back(item);
        portions_.push_back(&portion);
      }
    }
  }

  std::vector<Value> as_comprehensions() {
    if (const std::vector<EvenItems> groups = even_groups(); groups.size() <= most_even_groups) {
      for (const EvenItems& even : groups) {
        add_comprehension(clipped(even), even.portion->group);
      }
    } else if (std::ranges::count(portions_, portions_.front()) == std::ssize(portions_)) {
      add_listed(items_, portions_.front()->group);
    } else {
      add_choice();
    }
    return std::move(comprehensions_);
  }

 private:
  // The search stops once there are too many groups.
  std::vector<EvenItems> even_groups() const {
    std::vector<EvenItems> found;

    for (std::size_t index = 0; index < items_.size() && found.size() <= most_even_groups;
         ++index) {
      const std::int64_t item = items_[index];
      EvenItems* open = found.empty() ? nullptr : &found.back();

      if (open != nullptr && open->portion == portions_[index] &&
          (open->first == open->last || item - open->last == open->step)) {
        open->step = item - open->last;
        open->last = item;
      } else {
        found.push_back({portions_[index], item, item, range_.step});
      }
    }
    return found;
  }

  // This gives those of the items that the range has.
  ItemRange clipped(const EvenItems& even) const {
    const int direction = direction_of(range_);
    ItemRange range{range_.first, range_.last, static_cast<int>(even.step)};

    if (range.first.is_constant() || bounds_.contains(even.first - even.step)) {
      range.first = direction > 0 ? algebra_.maximum(range.first, even.first)
                                  : algebra_.minimum(range.first, even.first);
    }
    if (bounds_.contains(even.last + even.step)) {
      range.last = direction > 0 ? algebra_.minimum(range.last, even.last)
                                 : algebra_.maximum(range.last, even.last);
    }

    const ir::Number gap = direction > 0 ? algebra_.subtract(even.first, range.first)
                                         : algebra_.subtract(range.first, even.first);
    const ir::Number to_next = algebra_.modulo(gap, std::abs(even.step));
    range.first = algebra_.add(range.first, algebra_.multiply(to_next, direction));
    return range;
  }

  // The group's `Item` stands for one of `items`, and the comprehension's for its index.
  void add_listed(const std::vector<std::int64_t>& items, std::vector<Value> group) {
    const ir::Number item = algebra_.lookup({0, items}, algebra_.item());

    for (Value& value : group) {
      value = stand_in(machine_, value, item, floor_);
    }
    add_comprehension(indexes_in(items), group);
  }

  ItemRange indexes_in(const std::vector<std::int64_t>& items) const {
    const ir::Number first = count_before(machine_, range_, items, range_.first);
    return {first, last_index(machine_, range_, items, range_.last)};
  }

  // Each value of each group is listed, and a second table says which it is.
  void add_choice() {
    std::vector<const Value*> options;
    std::vector<std::int64_t> items;
    plan::Table chosen;

    for (std::size_t index = 0; index < items_.size(); ++index) {
      for (const Value& value : portions_[index]->group) {
        chosen.values.push_back(std::ranges::find(options, &value) - options.begin());
        if (chosen.values.back() == std::ssize(options)) {
          options.push_back(&value);
        }
        items.push_back(items_[index]);
      }
      machine_.reserve_elements(items.size(), 0);
    }

    const ir::Number item = algebra_.lookup({0, items}, algebra_.item());
    std::vector<Value> values;
    values.reserve(options.size());
    for (const Value* option : options) {
      values.push_back(stand_in(machine_, *option, item, floor_));
    }

    const ir::Number index = algebra_.lookup(std::move(chosen), algebra_.item());
    add_comprehension(indexes_in(items), {one_of(values, index)});
  }

  Value one_of(const std::vector<Value>& values, ir::Number index) const {
    std::vector<ir::Text> texts;

    for (const Value& value : values) {
      const auto* string = value.as<String>();
      if (string == nullptr || string->serial < floor_ || string->is_frozen) {
        return machine_.make<Alternatives>(index, values);
      }
      texts.push_back(string->text);
    }

    String& string = machine_.string(machine_.texts().choice(index, texts));
    string.origin = values.front().as<String>()->origin;
    return string;
  }

  void add_comprehension(const ItemRange& range, const std::vector<Value>& group) {
    if (!is_empty(machine_, range)) {
      comprehensions_.emplace_back(
          machine_.make<Comprehension>(range.first, range.last, range.step, group, floor_));
    }
  }

  Machine& machine_;
  ir::Algebra& algebra_;
  ItemRange range_;
  ir::Bounds bounds_;
  std::uint32_t floor_;

  // Each item has its portion at the same index.
  std::vector<std::int64_t> items_;
  std::vector<const Portion*> portions_;

  std::vector<Value> comprehensions_;
};

// The changes are the items at which a value starts to be another than before. There is no result
// if a value comes back later, or if it depends on more than the item.
std::optional<std::vector<std::int64_t>> changes_of(Machine& machine, const Value& value,
                                                    const std::vector<std::int64_t>& items) {
  const std::optional<ir::Number> number = spans::ordinal(value);
  if (!number && !value.is<String>()) {
    return std::nullopt;
  }

  const ir::Text text = number ? machine.texts().digits(*number) : value.as<String>()->text;
  if (machine.texts().variables(text).run) {
    return std::nullopt;
  }

  std::vector<std::int64_t> changes;
  std::unordered_set<std::string> seen;
  std::string previous;

  for (const std::int64_t item : items) {
    std::string spelt = machine.texts().render(text, {.item = item});
    machine.witness().tabulator().budget().spend(1 + std::ssize(spelt) / Budget::units_per_step);
    if (!changes.empty() && spelt == previous) {
      continue;
    }

    if (!seen.insert(spelt).second) {
      return std::nullopt;
    }
    changes.push_back(item);
    previous = std::move(spelt);
  }
  return changes;
}

// Within this, the sum of a term for each item within bounds cannot overflow.
constexpr std::int64_t largest_term = std::int64_t{1} << 40;

bool is_small(ir::Bounds bounds) {
  return bounds.within(-largest_term, largest_term);
}

// A weight is added up for each item of the selection. There is no sum if one is too large.
std::optional<ir::Number> weighed(Machine& machine, const Selection& selection,
                                  const std::function<std::int64_t(std::int64_t)>& weight_of) {
  const ItemRange& range = selection.range;
  const std::vector<std::int64_t> items =
      selection.only.empty() ? possible_items(machine, range) : selection.only;
  machine.spend(std::ssize(items) / 4);

  std::vector<std::int64_t> weights(items.size());
  std::ranges::transform(items, weights.begin(), weight_of);

  const auto [least, greatest] = std::ranges::minmax(weights);
  if (!is_small({least, greatest})) {
    return std::nullopt;
  }

  const ir::Number end = machine.algebra().add(range.last, direction_of(range));
  return machine.algebra().subtract(count_before(machine, range, items, end, weights),
                                    count_before(machine, range, items, range.first, weights));
}

// The terms are those of the group's sum. There are none if one may be too large.
std::optional<ItemTerms> terms_of(Machine& machine, const std::vector<Value>& group,
                                  ir::Bounds bounds) {
  ir::Algebra& algebra = machine.algebra();
  ItemTerms sum;

  for (const Value& value : group) {
    const std::optional<ItemTerms> terms = item_terms(algebra, *value.as<Integer>());
    if (!terms || !is_small(exact_bounds(machine, terms->rest)) ||
        !is_small(machine.witness().tabulator().over_items(bounds).bounds(terms->of_item))) {
      return std::nullopt;
    }
    sum = {algebra.add(sum.of_item, terms->of_item), algebra.add(sum.rest, terms->rest)};
  }
  return sum;
}

}  // namespace

bool is_empty(Machine& machine, const ItemRange& range) {
  return range.step > 0 ? machine.witness().less(range.last, range.first)
                        : machine.witness().less(range.first, range.last);
}

ItemRange range_of(const Comprehension& comprehension) {
  return {comprehension.first, comprehension.last, comprehension.step};
}

ir::Number count_items(Machine& machine, const ItemRange& range) {
  ir::Algebra& algebra = machine.algebra();
  const ir::Number distance = range.step > 0 ? algebra.subtract(range.last, range.first)
                                             : algebra.subtract(range.first, range.last);

  return algebra.add(algebra.divide(distance, std::abs(range.step)), 1);
}

ir::Number count_elements(Machine& machine, const Comprehension& comprehension) {
  return machine.algebra().multiply(count_items(machine, range_of(comprehension)),
                                    std::ssize(comprehension.group));
}

ir::Number last_item(Machine& machine, const Selection& selection) {
  ir::Algebra& algebra = machine.algebra();
  const ItemRange& range = selection.range;

  if (!selection.only.empty()) {
    const ir::Number index = last_index(machine, range, selection.only, range.last);
    return algebra.lookup({0, selection.only}, index);
  }
  if (range.step == 1 || range.step == -1) {
    return range.last;
  }

  const ir::Number strides = algebra.subtract(count_items(machine, range), 1);
  return algebra.add(range.first, algebra.multiply(strides, range.step));
}

ir::Bounds loose_bounds(Machine& machine, const ItemRange& range) {
  const ir::Bounds first = machine.witness().bounds(range.first);
  const ir::Bounds last = machine.witness().bounds(range.last);
  return range.step > 0 ? ir::Bounds{first.low, last.high} : ir::Bounds{last.low, first.high};
}

std::int64_t longest_length(Machine& machine, const ItemRange& range) {
  return exact_bounds(machine, count_items(machine, range)).high;
}

std::optional<ir::Bounds> item_bounds(Machine& machine, const ItemRange& range) {
  const ir::Bounds first = exact_bounds(machine, range.first);
  const ir::Bounds last = exact_bounds(machine, range.last);
  const ir::Bounds bounds =
      range.step > 0 ? ir::Bounds{first.low, last.high} : ir::Bounds{last.low, first.high};

  const bool is_near =
      bounds.within(INT32_MIN, INT32_MAX) && bounds.high - bounds.low < widest_bounds;
  return is_near ? std::optional(bounds) : std::nullopt;
}

std::vector<std::int64_t> possible_items(Machine& machine, const ItemRange& range) {
  const ir::Bounds bounds = item_bounds(machine, range).value_or(ir::Bounds{0, -1});
  const std::int64_t stride = std::abs(range.step);
  const std::int64_t phase = machine.witness().pin(machine.algebra().modulo(range.first, stride));

  std::vector<std::int64_t> items;
  for (std::int64_t item = bounds.low + time::floor_modulo(phase - bounds.low, stride);
       item <= bounds.high; item += stride) {
    items.push_back(item);
  }

  if (range.step < 0) {
    std::ranges::reverse(items);
  }
  return items;
}

std::optional<ir::Number> first_among(Machine& machine, const ItemRange& range,
                                      const time::DaySet& wanted) {
  if (wanted.empty()) {
    return std::nullopt;
  }

  std::vector<std::int64_t> items = possible_items(machine, range);
  std::erase_if(items, [&](std::int64_t item) { return !wanted.contains(item); });
  if (items.empty()) {
    return std::nullopt;
  }

  const ir::Number index = count_before(machine, range, items, range.first);
  if (machine.witness().less(last_index(machine, range, items, range.last), index)) {
    return std::nullopt;
  }
  return machine.algebra().lookup({0, items}, index);
}

std::optional<ir::Number> sum_of(Machine& machine, const Selection& selection,
                                 const std::vector<Portion>& portions, ir::Number start) {
  constexpr std::int64_t largest_start = std::int64_t{1} << 60;
  ir::Algebra& algebra = machine.algebra();

  const std::optional<ir::Bounds> bounds = item_bounds(machine, selection.range);
  if (!bounds) {
    return std::nullopt;
  }

  ir::Number sum = start;
  for (const Portion& portion : portions) {
    const std::optional<ItemTerms> terms = terms_of(machine, portion.group, *bounds);
    if (!terms || !is_small(exact_bounds(machine, terms->rest)) ||
        !exact_bounds(machine, sum).within(-largest_start, largest_start)) {
      return std::nullopt;
    }

    const auto has = [&](std::int64_t item) {
      return portions.size() == 1 || portion.items.contains(item);
    };
    const auto own_term = [&](std::int64_t item) {
      return has(item) ? algebra.evaluate(terms->of_item, {.item = item}) : 0;
    };

    const bool has_all = portions.size() == 1 && selection.only.empty();
    const std::optional<ir::Number> count = terms->rest == 0 ? 0
                                            : has_all        ? count_items(machine, selection.range)
                                                             : weighed(machine, selection, has);
    const std::optional<ir::Number> own =
        terms->of_item == 0 ? 0 : weighed(machine, selection, own_term);
    if (!count || !own) {
      return std::nullopt;
    }
    sum = tabulated_if_costly(
        machine, algebra.add(sum, algebra.add(*own, algebra.multiply(*count, terms->rest))));
  }
  return sum;
}

std::vector<Value> comprehensions_of(Machine& machine, const Selection& selection,
                                     const std::vector<Portion>& portions, std::uint32_t floor) {
  if (portions.size() > 1 || !selection.only.empty()) {
    return KeptItems(machine, selection, portions, floor).as_comprehensions();
  }

  const auto [first, last, step] = selection.range;
  const std::vector<Value>& group = portions.front().group;

  std::vector<Value> comprehensions;
  if (!group.empty()) {
    comprehensions.emplace_back(machine.make<Comprehension>(first, last, step, group, floor));
  }
  return comprehensions;
}

Comprehension* without_repeats(Machine& machine, Comprehension& comprehension) {
  // A month is unrolled sooner than a century of items is looked through.
  constexpr std::int64_t longest_unrolled = 31;

  const ItemRange range = range_of(comprehension);
  if (longest_length(machine, range) <= longest_unrolled || !item_bounds(machine, range)) {
    return nullptr;
  }

  const std::vector<std::int64_t> items = possible_items(machine, range);
  std::optional<std::vector<std::int64_t>> changes;

  for (const Value& value : comprehension.group) {
    changes = changes_of(machine, value, items);
    if (!changes || (comprehension.group.size() > 1 && changes != items)) {
      return nullptr;
    }
  }
  if (!changes || changes == items) {
    return &comprehension;
  }

  const ir::Number item = machine.algebra().lookup({0, *changes}, machine.algebra().item());
  const std::vector group{
      stand_in(machine, comprehension.group.front(), item, comprehension.floor)};
  const ir::Number first = last_index(machine, range, *changes, range.first);
  const ir::Number last = last_index(machine, range, *changes, range.last);

  return &machine.make<Comprehension>(first, last, 1, group, comprehension.floor);
}

}  // namespace pwc::frontend::pbc::spans
