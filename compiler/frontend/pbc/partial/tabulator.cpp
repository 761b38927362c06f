#include "compiler/frontend/pbc/partial/tabulator.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include <absl/container/flat_hash_map.h>

#include "compiler/frontend/pbc/partial/secret_holes.h"
#include "compiler/frontend/pbc/partial/text_cursor.h"
#include "compiler/ir/importer.h"
#include "runtime/plan/evaluate.h"
#include "runtime/support/utf8.h"

namespace pwc::frontend::pbc {
namespace {

// A string of a table is kept to the end, and takes some hundreds of bytes.
constexpr std::int64_t steps_per_option = 30;

// A common prefix or suffix must not cut a character, a number or a date in two.

bool is_inside_token(std::string_view text, std::size_t position) {
  if (position == 0 || position >= text.size()) {
    return false;
  }

  const auto is_numeric = [](char byte) { return (byte >= '0' && byte <= '9') || byte == '-'; };
  return support::continues_character(text[position]) ||
         (is_numeric(text[position - 1]) && is_numeric(text[position]));
}

std::size_t common_prefix(const std::vector<std::string_view>& values) {
  std::string_view prefix = values.front();
  for (const std::string_view value : values) {
    prefix = prefix.substr(0, std::ranges::mismatch(prefix, value).in1 - prefix.begin());
  }

  std::size_t length = prefix.size();
  while (is_inside_token(values.front(), length)) {
    --length;
  }
  return length;
}

std::size_t common_suffix(const std::vector<std::string_view>& values) {
  const std::string_view first = values.front();

  std::size_t length = first.size();
  for (const std::string_view value : values) {
    const auto end = std::mismatch(first.rbegin(), first.rend(), value.rbegin(), value.rend());
    length = std::min<std::size_t>(length, end.first - first.rbegin());
  }

  while (is_inside_token(first, first.size() - length)) {
    --length;
  }
  return length;
}

// The column has what `read` makes of each value. There is none unless it takes them all.
template <class Reader>
std::optional<Column> read_each(const std::vector<std::string_view>& values, Reader read) {
  Column column;
  for (const std::string_view value : values) {
    const std::optional<std::int64_t> number = read(value);
    if (!number) {
      return std::nullopt;
    }
    column.push_back(*number);
  }
  return column;
}

}  // namespace

// This is what the unit has paid for.
struct Tabulator::Cache {
  Cache(const plan::Expressions& own, ir::Program& shared)
      : keys(own, shared.algebra(), shared.texts()) {}

  ir::Importer keys;
  absl::flat_hash_map<plan::NumberId, std::shared_ptr<const Column>> columns;
  absl::flat_hash_map<std::pair<plan::NumberId, std::int64_t>, time::DaySet> days;
  absl::flat_hash_map<std::pair<plan::TextId, plan::TextId>, ir::Number> orders;
  absl::flat_hash_map<plan::NumberId, ir::Bounds> bounds;
  std::map<std::pair<std::int64_t, std::int64_t>, std::unique_ptr<Tabulator>> over_items;
};

Tabulator::Tabulator(ir::Algebra& algebra, ir::Texts& texts, time::DateRange dates)
    : Tabulator(algebra, texts, dates, std::make_shared<SharedTables>(dates)) {}

Tabulator::Tabulator(ir::Algebra& algebra, ir::Texts& texts, time::DateRange dates,
                     std::shared_ptr<SharedTables> shared)
    : algebra_(algebra),
      texts_(texts),
      dates_(dates),
      shared_(std::move(shared)),
      cache_(std::make_unique<Cache>(algebra.expressions(), shared_->keys)) {}

Tabulator::~Tabulator() = default;

Tabulator& Tabulator::over_items(ir::Bounds items) {
  constexpr std::size_t most_kept = 4;

  auto& kept = cache_->over_items;
  const std::pair key{items.low, items.high};
  if (kept.size() == most_kept && !kept.contains(key)) {
    kept.clear();
  }

  std::unique_ptr<Tabulator>& tabulator = kept[key];
  if (!tabulator) {
    tabulator = std::make_unique<Tabulator>(algebra_, texts_,
                                            time::DateRange{items.low, items.high}, shared_);
    tabulator->variable_ = plan::Op::Item;
    tabulator->budget_ = budget_;
  }
  return *tabulator;
}

std::unique_ptr<Tabulator> Tabulator::for_program(ir::Program& program) const {
  auto tabulator = std::make_unique<Tabulator>(program.algebra(), program.texts(), dates_, shared_);
  tabulator->variable_ = variable_;
  tabulator->budget_ = budget_;
  return tabulator;
}

plan::NumberId Tabulator::key_of(plan::NumberId id) {
  const std::lock_guard lock(shared_->keys_mutex);
  return cache_->keys.copy(id);
}

plan::TextId Tabulator::key_of(plan::TextId id) {
  const std::lock_guard lock(shared_->keys_mutex);
  return cache_->keys.copy(id);
}

ir::Bounds Tabulator::bounds(ir::Number number) {
  const plan::NumberId id = algebra_.store(number);

  if (!cache_->bounds.contains(id)) {
    const std::shared_ptr<const Column> values = base_column(id);
    cache_->bounds[id] = *shared_->bounds.get(std::tuple(domain(), key_of(id)), [&] {
      const auto [low, high] = std::ranges::minmax(*values);
      return ir::Bounds{low, high};
    });
  }
  return cache_->bounds[id];
}

Column Tabulator::column(ir::Number number) {
  return *base_column(algebra_.store(number));
}

const time::DaySet& Tabulator::days_where(ir::Number number, std::int64_t value) {
  const plan::NumberId id = algebra_.store(number);
  if (const auto known = cache_->days.find({id, value}); known != cache_->days.end()) {
    return known->second;
  }

  std::optional<time::DaySet> days = solve(id, value);
  if (!days) {
    budget_->spend(dates_.size() / Budget::units_per_step);
    const std::shared_ptr<const Column> values = base_column(id);
    days = *shared_->days.get(std::tuple(domain(), key_of(id), value), [&] {
      return time::DaySet::where(
          dates_, [&](time::Day day) { return (*values)[day - dates_.first] == value; });
    });
  }

  if (std::ssize(cache_->days) * dates_.size() / 8 > cache_bytes) {
    cache_->days.clear();
  }
  return cache_->days[{id, value}] = std::move(*days);
}

// A comparison of the date with a fixed one needs no column, and a list of holidays makes hundreds.
std::optional<time::DaySet> Tabulator::solve(plan::NumberId id, std::int64_t value) const {
  const plan::Node node = algebra_.expressions().numbers[id];
  if (node.op != plan::Op::Equal) {
    return std::nullopt;
  }

  const ir::Number shifted_day = algebra_.load(node.left);
  const ir::Number fixed = algebra_.load(node.right);
  if (!algebra_.match(shifted_day, variable_) || !fixed.is_constant()) {
    return std::nullopt;
  }

  const time::Day day = algebra_.subtract(fixed, shifted_day.addend()).expect_constant();
  const time::DaySet that_day(time::DateRange{day, day});
  if (value != 0) {
    return that_day;
  }

  time::DaySet others(dates_);
  others -= that_day;
  return others;
}

std::shared_ptr<const Column> Tabulator::base_column(plan::NumberId id) {
  if (const auto known = cache_->columns.find(id); known != cache_->columns.end()) {
    return known->second;
  }
  budget_->spend(dates_.size() / Budget::units_per_step);

  const plan::Expressions& expressions = algebra_.expressions();
  const plan::Node node = expressions.numbers[id];
  const int operands = plan::operand_count(node.op);
  const auto left = operands > 0 ? base_column(node.left) : nullptr;
  const auto right = operands > 1 ? base_column(node.right) : left;

  auto values = shared_->columns.get(std::tuple(domain(), key_of(id)), [&] {
    Column made(dates_.size(), node.value);
    if (node.op == variable_) {
      std::iota(made.begin(), made.end(), dates_.first);
    }
    for (std::size_t index = 0; operands > 0 && index < made.size(); ++index) {
      made[index] = plan::apply(expressions, node, (*left)[index], (*right)[index]);
    }
    return made;
  });

  if (std::ssize(cache_->columns) * dates_.size() * 8 > cache_bytes) {
    cache_->columns.clear();
  }
  return cache_->columns[id] = std::move(values);
}

ir::Number Tabulator::order(const ir::Text& left, const ir::Text& right) {
  const std::pair key{texts_.store(left), texts_.store(right)};
  if (const auto known = cache_->orders.find(key); known != cache_->orders.end()) {
    return known->second;
  }

  if (holds_secret(algebra_.expressions(), left + right)) {
    throw SecretIsRead{};
  }

  const auto compare = [&](Column& signs) {
    for (time::Day day = dates_.first; day <= dates_.last; ++day) {
      const std::string first = texts_.render(left, moment(day));
      const std::string second = texts_.render(right, moment(day));
      budget_->spend(1 + (std::ssize(first) + std::ssize(second)) / Budget::units_per_step);

      signs.push_back(std::clamp(first.compare(second), -1, 1));
    }
  };
  const auto signs =
      shared_->orders.get(std::tuple(domain(), key_of(key.first), key_of(key.second)), [&] {
        SharedTables::Signs made;
        made.steps = budget_->measure([&] { compare(made.values); });
        return made;
      });

  budget_->spend(signs->steps);
  return cache_->orders[key] = number(signs->values);
}

ir::Number Tabulator::number(Column values) {
  const auto rises_by = [&](std::uint64_t step) {
    const auto differs = [&](std::uint64_t before, std::uint64_t after) {
      return after - before != step;
    };
    return std::ranges::adjacent_find(values, differs) == values.end();
  };

  if (rises_by(0)) {
    return values.front();
  }

  const ir::Number day = is_over_items() ? algebra_.item() : algebra_.run_day();
  if (rises_by(1)) {
    return algebra_.add(algebra_.subtract(day, dates_.first), values.front());
  }
  return algebra_.lookup({dates_.first, std::move(values)}, day);
}

ir::Text Tabulator::text(const std::vector<std::string>& values) {
  std::vector<std::string_view> middles(values.begin(), values.end());

  const std::size_t prefix = common_prefix(middles);
  for (std::string_view& middle : middles) {
    middle.remove_prefix(prefix);
  }

  const std::size_t suffix = common_suffix(middles);
  for (std::string_view& middle : middles) {
    middle.remove_suffix(suffix);
  }

  const std::string& first = values.front();
  ir::Text whole(first.substr(0, prefix));
  whole.append(varying_text(middles));
  whole.append_literal(std::string_view(first).substr(first.size() - suffix));
  return whole;
}

// Dates and numbers are tables of integers, which are smaller and say more than a list of strings.
ir::Text Tabulator::varying_text(const std::vector<std::string_view>& values) {
  if (std::optional<Column> days = read_each(values, time::parse_date)) {
    return texts_.date(number(std::move(*days)));
  }

  const std::size_t width = values.front().size();
  const auto read_digits = [&](std::string_view value) -> std::optional<std::int64_t> {
    const bool is_digits = value.find_first_not_of("0123456789") == std::string_view::npos;
    if (!is_digits || value.size() != width || width == 0 || width > most_digits) {
      return std::nullopt;
    }
    return std::stoll(std::string(value));
  };
  if (std::optional<Column> numbers = read_each(values, read_digits)) {
    return texts_.digits(number(std::move(*numbers)), static_cast<int>(width));
  }

  std::vector<ir::Text> options;
  absl::flat_hash_map<std::string, std::int64_t> indexes;
  Column chosen;
  for (const std::string_view value : values) {
    const auto [entry, is_new] = indexes.try_emplace(std::string(value), std::ssize(options));
    if (is_new) {
      budget_->spend(steps_per_option);
      options.emplace_back(std::string(value));
    }
    chosen.push_back(entry->second);
  }
  return texts_.choice(number(std::move(chosen)), options);
}

}  // namespace pwc::frontend::pbc
